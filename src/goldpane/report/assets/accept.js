// Accepting pictures. A report with no server behind it gives the command instead.

import { $, counted, el, fill, toast } from "goldpane/dom.js";
import { shownEntries } from "goldpane/list.js";
import { asShown, on, request, select, state } from "goldpane/state.js";

const isAcceptable = (entry) => Boolean(entry?.command && entry.urls.actual);

async function accept(entries) {
  const written = await request("accept", { pictures: entries.map(asShown) });
  if (!written) return;
  toast(
    written.length === 1 ? `Wrote ${written[0]}` : `Wrote ${counted(written.length, "golden")}`,
  );
  const shown = shownEntries();
  const next = [...shown.slice(shown.indexOf(state.selected) + 1), ...shown].find(isAcceptable);
  if (next) select(next);
}

async function copy(command) {
  try {
    await navigator.clipboard.writeText(command);
    toast(`Copied: ${command}`);
  } catch {
    toast(`Run: ${command}`);
  }
}

export function acceptSelected() {
  if (!isAcceptable(state.selected)) return;
  if (state.contents.live) accept([state.selected]);
  else copy(state.selected.command);
}

export function acceptShown() {
  const entries = shownEntries().filter(isAcceptable);
  if (!entries.length) return;
  if (!state.contents.live) return copy(entries.map((entry) => entry.command).join("\n"));
  const dialog = $("confirm");
  fill(dialog.querySelector("h2"), `Make ${counted(entries.length, "picture")} golden?`);
  fill(
    dialog.querySelector("ul"),
    entries.map((entry) => el("li", {}, entry.name)),
  );
  dialog.returnValue = "";
  dialog.onclose = () => dialog.returnValue && accept(entries);
  dialog.showModal();
}

function showButtons() {
  const { live } = state.contents;
  const count = shownEntries().filter(isAcceptable).length;
  fill($("accept"), live ? "Accept" : "Copy accept command").hidden = !isAcceptable(state.selected);
  const all = live
    ? `Accept ${count > 1 ? "all" : "the"} ${count} shown`
    : `Copy ${counted(count, "accept command")}`;
  fill($("accept-all"), all).hidden = !count;
}

$("accept").onclick = acceptSelected;
$("accept-all").onclick = acceptShown;
on("selected", showButtons);
