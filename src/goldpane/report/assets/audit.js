// An audit's findings, each with its close-up, and the plan of its level.

import * as dom from "goldpane/dom.js";
import { state } from "goldpane/state.js";

const { $, el, fill } = dom;
const MOST_ROWS = 2000;
const MARKS = { error: "failed", warning: "new" };

const search = el("input", {
  type: "search",
  placeholder: "Search findings  ( / )",
  oninput: narrow,
});
const filters = el("div.chips", { role: "group", ariaLabel: "Rules" });
const list = el("div.list", { role: "group", ariaLabel: "Findings" });
const main = el("main");
let rule = null;
let rows = new Map();
let current;

const markOf = (finding) => MARKS[finding.severity] ?? "new";

function figure(url, caption) {
  return (
    url &&
    el("figure", {}, el("img", { src: url, alt: caption }), el("figcaption.label", {}, caption))
  );
}

function open(item) {
  current = item;
  dom.markCurrent(list, rows.get(item));
  if (!item) return fill(main, el("p.empty", {}, "Nothing matches."));
  const { audit, finding } = item;
  const figures = [figure(finding?.picture, "Close-up"), figure(audit.plan, "Plan")];
  fill(
    main,
    finding ? describeFinding(finding) : describeLevel(audit),
    el("div.figures", {}, figures),
  );
}

function describeFinding(finding) {
  const at = finding.at && `at (${finding.at.map((metres) => metres.toFixed(2)).join(", ")})`;
  const pill = el(`span.pill.${markOf(finding)}`, {}, finding.severity);
  return [
    el("div.heading", {}, pill, el("h1", {}, finding.rule)),
    el(
      "div.story",
      {},
      el("p", {}, finding.message),
      el("div.detail", {}, [at, finding.district].filter(Boolean).join(", in ")),
      el("div.detail", {}, finding.placements.join(", ")),
    ),
  ];
}

function describeLevel({ level, findings, not_run: notRun }) {
  const reasons = Object.entries(notRun).map(([name, why]) => `not run: ${name}, since ${why}`);
  return [
    el("div.heading", {}, el("h1", {}, level)),
    el(
      "div.story",
      {},
      el("p", {}, dom.counted(findings.length, "finding")),
      reasons.map((line) => el("div.detail", {}, line)),
    ),
  ];
}

function row(item) {
  const { audit, finding } = item;
  const cells = finding
    ? [
        el(`span.mark.${markOf(finding)}`),
        el("span.name", {}, finding.rule),
        el("span.remark", {}, finding.message),
      ]
    : [el("span.name", {}, audit.level), el("span.count", {}, dom.number(audit.findings.length))];
  return el(
    finding ? "button.row" : "button.row.level",
    { tabIndex: -1, onclick: () => open(item) },
    cells,
  );
}

function isShown(finding) {
  const texts = [
    finding.rule,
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
  rows = new Map(items.slice(0, MOST_ROWS).map((item) => [item, row(item)]));
  const rest = items.length - rows.size;
  fill(
    list,
    [...rows.values()],
    rest && el("p.empty", {}, `Search to reach ${dom.number(rest)} more.`),
  );
  showFilters();
  open(items.find((item) => item.finding) ?? items[0]);
}

export function showAudit() {
  if (!rows.size) fill($("audit"), el("aside", {}, search, filters, list), main);
  if (!state.contents.audits.includes(current?.audit)) narrow();
}

export const stepFinding = (by) => open(dom.neighbour([...rows.keys()], current, by));
