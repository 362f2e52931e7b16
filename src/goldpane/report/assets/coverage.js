// Shader sources, with how often each line ran and the faults that no shot would notice.

import { $, counted, el, fill, markCurrent, neighbour, number } from "goldpane/dom.js";
import { state } from "goldpane/state.js";

const compact = new Intl.NumberFormat("en", { notation: "compact" });

const list = el("div.list", { role: "group", ariaLabel: "Shaders" });
const main = el("main");
let rows = new Map();
let current;

const survivorsOf = (file) => state.contents.coverage.survivors.filter((s) => s.file === file.file);

function figures(file) {
  const measured = file.lines.filter((line) => line.hits !== null);
  const ran = measured.filter((line) => line.hits).length;
  const survivors = survivorsOf(file).length;
  const phrases = [`${ran} of ${counted(measured.length, "line")} run`];
  if (survivors) phrases.push(`${counted(survivors, "fault")} missed`);
  return { text: phrases.join(", "), isWhole: ran === measured.length && !survivors };
}

function lineRows({ line, text, hits, shots, branches }, survivors) {
  const untaken = branches.filter((count) => !count).length;
  const kind = hits === null ? "plain" : !hits ? "missed" : untaken ? "partly" : "ran";
  const taken = `${branches.length - untaken} of ${branches.length} branches`;
  const source = el(
    `tr.${kind}`,
    {},
    el("td.number", {}, String(line)),
    el("td.hits", { title: shots.join("\n") }, hits !== null && compact.format(hits)),
    el(
      "td.code",
      {},
      text,
      kind === "partly" && el("span.tag", { title: branches.map(number).join(", ") }, taken),
    ),
  );
  return [source, survivors.map(survivorRow)];
}

function survivorRow({ before, after, reason }) {
  const change = [el("del", {}, before), " → ", el("ins", {}, after || "nothing")];
  const cell = el(
    "td",
    {},
    el("div", {}, "Missed: ", change, reason && el("div.quiet", {}, reason)),
  );
  return el("tr.survivor", {}, el("td", { colSpan: 2 }), cell);
}

function open(file) {
  current = file;
  markCurrent(list, rows.get(file));
  const survivors = Map.groupBy(survivorsOf(file), (survivor) => survivor.line);
  const lines = file.lines.map((line) => lineRows(line, survivors.get(line.line) ?? []));
  fill(
    main,
    el("div.heading", {}, el("h1", {}, file.file), el("span.quiet", {}, figures(file).text)),
    el("div.source", { tabIndex: 0 }, el("table", {}, lines)),
  );
}

function row(file) {
  const { text, isWhole } = figures(file);
  return el(
    "button.row",
    { tabIndex: -1, onclick: () => open(file) },
    el(`span.mark.${isWhole ? "passed" : "new"}`),
    el("span.name", {}, file.file),
    el("span.remark", {}, text),
  );
}

export function showCoverage() {
  const { files } = state.contents.coverage;
  rows = new Map(files.map((file) => [file, row(file)]));
  fill($("coverage"), el("aside", {}, fill(list, [...rows.values()])), main);
  open(files.find((file) => file.file === current?.file) ?? files[0]);
}

export const stepFile = (by) => open(neighbour([...rows.keys()], current, by));
