// The open notes.

import { $, el, fill } from "goldpane/dom.js";
import { describePart } from "goldpane/picture.js";
import { on, request, state } from "goldpane/state.js";

const PARTS_SHOWN = 3;

function parts(label, noted) {
  const names = noted.map((part) =>
    describePart([part.draw, part.node, part.instance, part.group]),
  );
  const rest = names.length > PARTS_SHOWN ? `; ${names.length - PARTS_SHOWN} more` : "";
  return (
    names.length &&
    el("div.quiet", {}, `${label}: ${names.slice(0, PARTS_SHOWN).join("; ")}${rest}`)
  );
}

function card(note) {
  const isInRun = state.entries.some((entry) => entry.name === note.name);
  const href = `#shots/${encodeURIComponent(note.name)}`;
  const onclick = () => request("notes/close", { id: note.id });
  return el(
    "article.card",
    {},
    note.picture && el("img", { src: note.picture, alt: "The drawing", loading: "lazy" }),
    el("h2", {}, note.text || "(no text)"),
    isInRun ? el("a", { href }, note.name) : el("div", {}, note.name),
    parts("On", note.parts),
    parts("Gone from there", note.parts_gone),
    el(
      "footer",
      {},
      el("code", { title: "Makes a shot of the note's region" }, `goldpane notes shot ${note.id}`),
      state.contents.live && el("button", { onclick }, "Close"),
    ),
  );
}

function show() {
  const { notes, notes_folder: folder } = state.contents;
  const how = [
    el("kbd", {}, "\\"),
    " draws one on a picture in ",
    el("code", {}, "goldpane review"),
  ];
  fill(
    $("notes"),
    el("p.quiet", {}, "Notes go to ", el("code", {}, folder), ". ", how, "."),
    el("div.cards", {}, notes.toSorted((a, b) => b.created.localeCompare(a.created)).map(card)),
  );
}

on("contents", show);
