// The list of a run's pictures, with its search and filters.

import * as dom from "goldpane/dom.js";
import { on, select, state } from "goldpane/state.js";

const { $, el, fill } = dom;

export const STATUSES = {
  error: "Error",
  failed: "Failed",
  changed: "Changed",
  new: "New",
  accepted: "Accepted",
  passed: "Passed",
  skipped: "Skipped",
};

let filter = null;
let rows = new Map();

export const shownEntries = () => [...rows.keys()];
export const step = (by) => select(dom.neighbour(shownEntries(), state.selected, by));

function isShown(entry) {
  const { name, file, status, headline, details, warnings } = entry;
  const query = $("search").value;
  return (
    (filter ?? status) === status && dom.matches(query, name, file, headline, details, warnings)
  );
}

function row(entry) {
  const { name, status, headline, comparison, warnings, details } = entry;
  const cut = name.lastIndexOf("/", name.includes("[") ? name.indexOf("[") : Infinity) + 1;
  const remark =
    { error: details[0], changed: comparison?.summary, new: "no golden yet" }[status] ?? headline;
  const properties = { tabIndex: -1, title: name, onclick: () => select(entry) };
  return el(
    "button.row",
    properties,
    el(`span.mark.${status}`, { role: "img", ariaLabel: STATUSES[status] }),
    el("span.name", {}, name.slice(cut), el("span.quiet", {}, ` ${name.slice(0, cut)}`)),
    (remark || warnings[0]) && el("span.remark", {}, remark || `warning: ${warnings[0]}`),
  );
}

function showFilters() {
  const choose = (status) => () => {
    filter = filter === status ? null : status;
    narrow();
  };
  const chips = Object.entries(STATUSES).map(([status, label]) => {
    const count = state.entries.filter((entry) => entry.status === status).length;
    return (
      (count || filter === status) && dom.toggle(label, filter === status, choose(status), count)
    );
  });
  dom.refill($("filters"), [dom.toggle("All", !filter, choose(null), state.entries.length), chips]);
}

function showRows() {
  rows = new Map(state.entries.filter(isShown).map((entry) => [entry, row(entry)]));
  fill($("list"), [...rows.values()], !rows.size && el("p.empty", {}, "Nothing matches."));
  showFilters();
}

function narrow() {
  showRows();
  select(rows.has(state.selected) ? state.selected : shownEntries()[0]);
}

function showOrphans() {
  const { orphans } = state.contents;
  $("orphans").hidden = !orphans.length;
  fill(
    $("orphans"),
    el("summary", {}, `${dom.counted(orphans.length, "orphan")}, which nothing asks for`),
    el("pre", {}, orphans.map((stem) => `goldens/${stem}.png`).join("\n")),
    el("p", {}, "To delete: ", el("code", {}, "goldpane accept --prune")),
  );
}

$("search").oninput = narrow;
on("contents", showRows);
on("contents", showOrphans);
on("selected", () => dom.markCurrent($("list"), rows.get(state.selected)));
