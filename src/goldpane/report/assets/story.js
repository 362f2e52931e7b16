// What the run said of the chosen picture, in words.

import { $, el, fill } from "goldpane/dom.js";
import { STATUSES } from "goldpane/list.js";
import { on, state } from "goldpane/state.js";

const UNEVENTFUL = { passed: "Passed.", skipped: "Skipped: its inputs are as at its last pass." };

function show() {
  const entry = state.selected;
  $("detail").hidden = !entry;
  if (!entry) return;
  const { name, status, headline, details, warnings, driver, golden_driver: goldenDriver } = entry;
  Object.assign($("status"), { className: `pill ${status}`, textContent: STATUSES[status] });
  Object.assign($("name"), { textContent: name, title: entry.file });
  const sentence = headline.charAt(0).toUpperCase() + headline.slice(1);
  const notes = state.contents.notes.filter((note) => note.name === name);
  fill(
    $("story"),
    el("p", {}, sentence || UNEVENTFUL[status]),
    status !== "error" && details.map((line) => el("div.detail", {}, line)),
    warnings.map((line) => el("div.detail.warning", {}, `warning: ${line}`)),
    notes.map((note) => el("div.detail.noted", {}, `note ${note.id}: ${note.text}`)),
  );
  fill(
    $("driver"),
    goldenDriver && goldenDriver !== driver && el("div.warning", {}, `Golden: ${goldenDriver}`),
    driver && el("div", {}, `Driver: ${driver}`),
  );
}

on("selected", show);
