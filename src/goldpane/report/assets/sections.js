// The page's sections, and its address, which keeps the place over a reload and can be shared.

import { showAudit, stepFinding } from "goldpane/audit.js";
import { showCoverage, stepFile } from "goldpane/coverage.js";
import { $, el, fill, refill, toggle, when } from "goldpane/dom.js";
import { step } from "goldpane/list.js";
import { on, select, state } from "goldpane/state.js";

const SECTIONS = {
  shots: { label: "Shots", has: (c) => c.entries.length, count: (c) => c.entries.length, step },
  audit: {
    label: "Audit",
    has: (c) => c.audits.length,
    count: (c) => c.audits.reduce((sum, audit) => sum + audit.total, 0),
    show: showAudit,
    step: stepFinding,
  },
  coverage: {
    label: "Coverage",
    has: (c) => c.coverage?.files.length,
    show: showCoverage,
    step: stepFile,
  },
  notes: { label: "Notes", has: () => true, count: (c) => c.notes.length },
};

export let section = "";

const available = () => Object.keys(SECTIONS).filter((name) => SECTIONS[name].has(state.contents));

export const stepInSection = (by) => SECTIONS[section].step?.(by);
export const nextSection = () => open(available()[available().indexOf(section) + 1]);

/** `#shots/NAME`, or only a section's name. */
export function readAddress() {
  const [, wanted, name] = location.hash.match(/^#(\w+)\/?(.*)$/) ?? [];
  const entry = state.entries.find((other) => encodeURIComponent(other.name) === name);
  if (entry) select(entry);
  open(wanted);
}

function writeAddress() {
  const name = section === "shots" && state.selected?.name;
  if (section)
    history.replaceState(null, "", `#${section}${name ? `/${encodeURIComponent(name)}` : ""}`);
}

function open(wanted) {
  section = available().includes(wanted) ? wanted : available()[0];
  for (const name of Object.keys(SECTIONS)) $(name).hidden = name !== section;
  const tabs = available().map((name) => {
    const { label, count } = SECTIONS[name];
    return toggle(label, name === section, () => open(name), count?.(state.contents));
  });
  refill($("tabs"), tabs);
  SECTIONS[section].show?.();
  writeAddress();
}

function showHeader() {
  const { project, started, problems } = state.contents;
  const failures = state.entries.filter(
    (e) => !["passed", "skipped", "accepted"].includes(e.status),
  );
  document.title = `${failures.length ? `(${failures.length}) ` : ""}${project} · goldpane`;
  fill($("project"), project);
  fill($("when"), started && `Run of ${when(started)}`);
  fill(
    $("problems"),
    problems.map((problem) => el("div", {}, problem)),
  );
  if (section) open(section);
}

addEventListener("hashchange", readAddress);
on("contents", showHeader);
on("selected", writeAddress);
