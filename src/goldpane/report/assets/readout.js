// The colour and the part that each picture has under the cursor.

import { $, el, fill } from "goldpane/dom.js";

let latest = 0;

export async function showReadout(layers, cursor) {
  const turn = ++latest;
  const samples = cursor ? await Promise.all(layers.map((l) => l.picture.at(...cursor))) : [];
  if (turn !== latest) return;
  if (!cursor) {
    const hint = "Point at a pixel for its values and its part. Scroll to zoom, drag to pan.";
    return fill($("readout"), layers.length && el("span.hint.quiet", {}, hint));
  }
  const channels = samples.some((sample) => sample && sample.color[3] < 255) ? 4 : 3;
  const rows = layers.map(({ label }, index) => [
    el("span.place", {}, index === 0 && `(${cursor.join(", ")})`),
    el("span.quiet", {}, label),
    cells(samples[index], samples.at(index - 1), channels),
  ]);
  fill($("readout"), rows);
}

function cells(sample, other, channels) {
  if (!sample) return [el("span"), el("span.quiet", {}, "no value"), el("span")];
  const [red, green, blue, alpha] = sample.color;
  const swatch = el("span.swatch");
  swatch.style.background = `rgb(${red} ${green} ${blue} / ${alpha / 255})`;
  const values = sample.color.slice(0, channels).map((value, channel) => {
    const differs = other && other.color[channel] !== value;
    return el(differs ? "b" : "span", {}, String(value).padStart(4));
  });
  return [swatch, el("span.values", {}, values), el("span.part", {}, sample.part)];
}
