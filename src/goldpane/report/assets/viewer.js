// The chosen picture on the stage: its views, its changed regions and the zoom.

import { $, el, fill, refill, toggle } from "goldpane/dom.js";
import { NOT_INSIDE, loadPicture } from "goldpane/picture.js";
import { showReadout } from "goldpane/readout.js";
import { Stage } from "goldpane/stage.js";
import { on, state } from "goldpane/state.js";

const VIEWS = { side: "Side by side", slider: "Slider", blink: "Blink", difference: "Difference" };
const REGION_BUTTONS = 5;

export const stage = new Stage($("stage"));

let view = "side";
let pictures = {};
let layers = [];
let regionIndex = -1;
let isOutlined = true;
let framedShot = "";

const regions = () => state.selected?.comparison?.regions ?? [];
const canShow = (name) => (name === "difference" ? pictures.difference : layers.length > 1);

async function open() {
  const entry = state.selected;
  const urls = Object.entries(entry?.urls ?? {});
  const loaded = await Promise.all(urls.map(([, url]) => loadPicture(url)));
  if (entry !== state.selected) return;
  pictures = Object.fromEntries(urls.map(([kind], index) => [kind, loaded[index]]));
  // Along a sweep the camera stays, so that one spot can be followed.
  const shot = `${entry?.file}\n${entry?.shot ?? entry?.name}`;
  if (shot !== framedShot) {
    stage.camera.fit();
    stage.cursor = null;
  }
  framedShot = shot;
  regionIndex = -1;
  show();
}

function show() {
  const entry = state.selected;
  layers = [
    { label: entry?.against ?? "Golden", picture: pictures.expected },
    { label: entry?.against ? "This shot" : "This run", picture: pictures.actual },
    { label: "Golden", picture: pictures.golden },
  ].filter((layer) => layer.picture);
  stage.regions = isOutlined ? regions() : [];
  stage.compared = isOutlined ? entry?.region : null;
  showToolbar();
  if (!layers.length) {
    stage.showInstead(entry && withoutPicture(entry));
    showReadout([], null);
  } else if (view === "side" || !canShow(view)) {
    stage.show(
      layers.map((layer) => [layer]),
      "side",
    );
  } else if (view === "difference") {
    stage.regions = []; // It has outlines of its own.
    stage.show([[{ label: "Difference", picture: pictures.difference }]], view);
  } else {
    stage.show([layers], view);
  }
}

function withoutPicture({ status, details, urls }) {
  if (status === "error") return el("pre.log", {}, details.join("\n"));
  const why = Object.keys(urls).length
    ? NOT_INSIDE
    : "No picture: a check against another shot keeps one only when they differ.";
  return el("p.empty", {}, why);
}

function showToolbar() {
  const views = Object.entries(VIEWS).map(([name, label], index) =>
    Object.assign(
      toggle(label, name === view, () => setView(index)),
      {
        title: `${label} (${index + 1})`,
        disabled: !canShow(name),
      },
    ),
  );
  refill($("views"), views);
  $("toolbar").hidden = $("foot").hidden = !layers.length;
  $("divide").hidden = !canShow(view) || view !== "slider";
  $("outlines").hidden = !regions().length && !state.selected?.region;
  $("outlines").ariaPressed = String(isOutlined);
  showRegionButtons();
}

function showRegionButtons() {
  const buttons = regions()
    .slice(0, REGION_BUTTONS)
    .map((region, index) => {
      const size = `${region.width}×${region.height}`;
      const button = toggle(size, index === regionIndex, () => goToRegion(index));
      return Object.assign(button, { title: `Zoom to (${region.x}, ${region.y}) (n)` });
    });
  refill($("regions"), buttons);
}

function goToRegion(index) {
  regionIndex = index === regionIndex || index >= regions().length ? -1 : index;
  const region = regions()[regionIndex];
  if (region) stage.camera.frame(region);
  else stage.camera.fit();
  stage.cursor = region?.at ?? null;
  showRegionButtons();
  stage.repaint();
}

export const nextRegion = () => goToRegion(regionIndex + 1);

export function setView(index) {
  view = Object.keys(VIEWS)[index];
  show();
}

export function toggleOutlines() {
  isOutlined = !isOutlined;
  show();
}

export function zoom(direction) {
  if (direction) stage.camera.zoom(direction);
  else stage.camera.fit();
  stage.repaint();
}

export function pan(x, y) {
  stage.camera.pan([x, y].map((steps) => steps * 60 * devicePixelRatio));
  stage.cursor = stage.camera.centre.map(Math.floor);
  stage.repaint();
}

export function slide(step) {
  $("divide").stepUp(step);
  $("divide").oninput();
}

stage.onpaint = () => {
  fill($("zoom-fit"), `${Math.round((100 * stage.camera.scale) / devicePixelRatio)}%`);
  $("divide").value = 100 * stage.divide;
  showReadout(layers, stage.cursor);
};
$("divide").oninput = () => {
  stage.divide = $("divide").value / 100;
  stage.paint();
};
$("outlines").onclick = toggleOutlines;
$("zoom-in").onclick = () => zoom(1);
$("zoom-out").onclick = () => zoom(-1);
$("zoom-fit").onclick = () => zoom(0);
on("selected", open);
