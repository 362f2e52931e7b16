// An audit's findings, each with its close-up, and the plan of its level.

import * as dom from "goldpane/dom.js";
import { NOT_INSIDE, loadPicture } from "goldpane/picture.js";
import { Stage } from "goldpane/stage.js";
import { state } from "goldpane/state.js";

const { $, el, fill } = dom;
// The side of the outline round a finding's marker, in pixels of the plan.
const SPOT = 48;
const MARKS = { error: "failed", warning: "new" };

const search = el("input", {
  type: "search",
  placeholder: "Search findings  ( / )",
  oninput: narrow,
});
const filters = el("div.chips", { role: "group", ariaLabel: "Rules" });
const list = el("div.list", { role: "group", ariaLabel: "Findings" });
const words = el("div");
const [closeUp, plan] = ["Close-up", "Plan"].map(figure);
const main = el("main", {}, words, el("div.figures", {}, closeUp.element, plan.element));
let rule = null;
let rows = new Map();
let current;

const title = (finding) => `${finding.number}. ${finding.rule}`;
const around = ([x, y]) => ({ x: x - SPOT / 2, y: y - SPOT / 2, width: SPOT, height: SPOT });
const markOf = (finding) => MARKS[finding.severity] ?? "new";

/** A picture that can be zoomed, and that keeps its zoom for as long as it is the one shown. */
function figure(label) {
  const element = el("div.stage");
  const stage = new Stage(element);
  let shown;
  async function show(url, spot) {
    element.hidden = !url;
    stage.regions = spot ? [around(spot)] : [];
    stage.repaint();
    if (url === shown) return;
    shown = url;
    const picture = await loadPicture(url);
    if (url !== shown) return;
    stage.camera.fit();
    stage.cursor = null;
    if (picture) stage.show([[{ label, picture }]], "side");
    else stage.showInstead(el("p.empty", {}, NOT_INSIDE));
  }
  return { element, show };
}

function open(item) {
  current = item;
  dom.markCurrent(list, rows.get(item));
  const { audit, finding } = item;
  fill(words, finding ? describeFinding(finding, audit) : describeLevel(audit));
  closeUp.show(finding?.picture);
  plan.show(audit.plan, finding?.on_plan);
}

const timeOf = (audit) => el("span.quiet", {}, `Audit of ${dom.when(audit.measured)}`);

function describeFinding(finding, audit) {
  const pill = el(`span.pill.${markOf(finding)}`, {}, finding.severity);
  return [
    el("div.heading", {}, pill, el("h1", {}, title(finding)), timeOf(audit)),
    el(
      "div.story",
      {},
      el("p", {}, finding.message),
      el("div.detail", {}, finding.placements.join(", ")),
    ),
  ];
}

function describeLevel(audit) {
  const { level, findings, total, not_run: notRun } = audit;
  const reasons = Object.entries(notRun).map(([name, why]) => `${name} did not run: ${why}`);
  return [
    el("div.heading", {}, el("h1", {}, level), timeOf(audit)),
    el(
      "div.story",
      {},
      el(
        "p",
        {},
        dom.counted(total, "finding"),
        total > findings.length && `, of which ${dom.number(findings.length)} are listed`,
      ),
      reasons.map((line) => el("div.detail", {}, line)),
    ),
  ];
}

function row(item) {
  const { audit, finding } = item;
  const cells = finding
    ? [
        el(`span.mark.${markOf(finding)}`),
        el("span.name", {}, title(finding)),
        el("span.remark", {}, finding.message),
      ]
    : [el("span.name", {}, audit.level), el("span.count", {}, dom.number(audit.total))];
  return el(
    finding ? "button.row" : "button.row.level",
    { tabIndex: -1, onclick: () => open(item) },
    cells,
  );
}

function isShown(finding) {
  const texts = [
    title(finding),
    finding.severity,
    finding.message,
    finding.district,
    finding.placements,
  ];
  return (rule ?? finding.rule) === finding.rule && dom.matches(search.value, ...texts);
}

function showFilters() {
  const byRule = Map.groupBy(
    state.contents.audits.flatMap((audit) => audit.findings),
    (f) => f.rule,
  );
  const chips = [...byRule].map(([name, findings]) => {
    const choose = () => {
      rule = rule === name ? null : name;
      narrow();
    };
    return dom.toggle(name, rule === name, choose, findings.length);
  });
  dom.refill(filters, chips);
}

function narrow() {
  const items = state.contents.audits.flatMap((audit) => [
    { audit },
    ...audit.findings.filter(isShown).map((finding) => ({ audit, finding })),
  ]);
  rows = new Map(items.map((item) => [item, row(item)]));
  fill(list, [...rows.values()]);
  showFilters();
  open(items.find((item) => item.finding) ?? items[0]);
}

export function showAudit() {
  if (!rows.size) fill($("audit"), el("aside", {}, search, filters, list), main);
  if (!state.contents.audits.includes(current?.audit)) narrow();
}

export const stepFinding = (by) => open(dom.neighbour([...rows.keys()], current, by));
