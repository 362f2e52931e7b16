// Drawing a note on the chosen picture.

import { $, fill, toast } from "goldpane/dom.js";
import { asShown, on, request, state } from "goldpane/state.js";
import { stage } from "goldpane/viewer.js";

// By picture, so that looking at another one loses nothing.
const drafts = new Map();
let current = null;

const hasPicture = (entry) => Boolean(entry?.urls.actual ?? entry?.urls.golden);

export function startNote() {
  if (!hasPicture(state.selected)) return;
  if (!state.contents.live) {
    return toast("A saved report cannot keep notes. Run `goldpane review` to draw them.", true);
  }
  if (!current) drafts.set(state.selected.name, { text: "", strokes: [] });
  show();
  $("note-text").focus();
}

export function cancelNote() {
  drafts.delete(state.selected?.name);
  show();
}

async function save(event) {
  event.preventDefault();
  const entry = state.selected;
  const written = await request("notes", { picture: asShown(entry), ...current });
  if (!written) return;
  drafts.delete(entry.name);
  show();
  toast(`Saved ${written[0]}`);
}

function show() {
  const { selected, contents } = state;
  current = drafts.get(selected?.name);
  const notes = contents.notes.filter((note) => note.name === selected?.name);
  stage.notedStrokes = notes.flatMap((note) => note.strokes).filter((points) => points.length);
  stage.strokes = current?.strokes ?? null;
  if (!current) $("note-text").blur();
  $("note").hidden = !current;
  $("note-text").value = current?.text ?? "";
  $("draw").hidden = !hasPicture(selected);
  fill($("note-place"), `Goes to ${contents.notes_folder}`);
  stage.repaint();
}

$("draw").onclick = startNote;
$("note").onsubmit = save;
$("note-cancel").onclick = cancelNote;
$("note-text").oninput = (event) => (current.text = event.target.value);
$("note-undo").onclick = () => {
  current.strokes.pop();
  stage.repaint();
};
addEventListener("beforeunload", (event) => {
  if ([...drafts.values()].some(({ text, strokes }) => text || strokes.length))
    event.preventDefault();
});
on("selected", show);
