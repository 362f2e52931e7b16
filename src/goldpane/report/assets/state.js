// What the page shows, and the requests that change it.

import { $, toast } from "goldpane/dom.js";

const STALE = 409;
const events = new EventTarget();

export const state = { contents: null, entries: [], selected: null };

/** "contents" fires when all is replaced, and "selected" when another picture is chosen. */
export const on = (event, listener) => events.addEventListener(event, listener);

export function select(entry) {
  state.selected = entry ?? null;
  events.dispatchEvent(new Event("selected"));
}

export function load(contents, name) {
  state.contents = contents;
  state.entries = contents.entries.map(({ result, ...rest }) => ({
    ...{ file: "", headline: "", details: [], warnings: [], point: {}, pictures: {}, urls: {} },
    ...result,
    ...rest,
  }));
  events.dispatchEvent(new Event("contents"));
  select(state.entries.find((entry) => entry.name === name) ?? state.entries[0]);
}

export const embeddedContents = () => JSON.parse($("contents").textContent);

/** Names a picture to the server as it was shown: by its digest, which ends its address. */
export const asShown = ({ stem, urls }) => ({
  stem,
  digest: (urls.actual ?? urls.golden).split("/").pop(),
});

let isBusy = false;

/** The files that the server wrote, or null once the person has been told why it did not. */
export async function request(action, body) {
  if (isBusy) return null;
  isBusy = true;
  try {
    const response = await fetch(action, { method: "POST", body: JSON.stringify(body) });
    if (response.ok) {
      const { written, contents } = await response.json();
      load(contents, state.selected?.name);
      return written;
    }
    toast(await response.text(), true);
    // Shown anew without a reload, which would lose a note that is being drawn.
    if (response.status === STALE)
      load(await (await fetch("contents")).json(), state.selected?.name);
  } catch {
    toast("Nothing was written: `goldpane review` is no longer running.", true);
  } finally {
    isBusy = false;
  }
  return null;
}
