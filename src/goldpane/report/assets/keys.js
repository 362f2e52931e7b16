// Every key, in one table, from which the list that `?` shows is made too.

import { acceptSelected, acceptShown } from "goldpane/accept.js";
import { $, el, fill } from "goldpane/dom.js";
import { cancelNote, startNote } from "goldpane/pen.js";
import { nextSection, section, stepInSection } from "goldpane/sections.js";
import { scrub } from "goldpane/sweep.js";
import * as viewer from "goldpane/viewer.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// Each is: the keys as listed, what they do, the keys as reported, and the action for the n-th.
const ANYWHERE = [
  [
    "j k",
    "Next and previous (↓ ↑ too)",
    ["j", "k", "ArrowDown", "ArrowUp"],
    (n) => stepInSection(n % 2 ? -1 : 1),
  ],
  ["/", "Search", ["/"], () => $(section).querySelector("[type=search]")?.select()],
  ["s", "Next section", ["s"], nextSection],
  ["t", "Light or dark", ["t"], switchTheme],
  ["?", "These keys", ["?"], () => $("keys").showModal()],
];
const ON_SHOTS = [
  ["1 2 3 4", "Side by side, slider, blink, difference", ["1", "2", "3", "4"], viewer.setView],
  [", .", "Move the slider", [",", "."], (n) => viewer.slide(n ? 5 : -5)],
  ["b", "Blink by hand", ["b"], () => viewer.stage.flipOnce()],
  ["n", "Zoom to the next changed region", ["n"], viewer.nextRegion],
  ["o", "Outlines on or off", ["o"], viewer.toggleOutlines],
  ["+ - 0", "Zoom in, zoom out, fit", ["+", "=", "-", "0"], (n) => viewer.zoom([1, 1, -1, 0][n])],
  [
    "Shift+arrows",
    "Pan",
    Object.keys(ARROWS).map((key) => `Shift+${key}`),
    (n) => viewer.pan(...Object.values(ARROWS)[n]),
  ],
  ["← →", "Along the sweep", ["ArrowLeft", "ArrowRight"], (n) => scrub(n ? 1 : -1)],
  ["a", "Accept", ["a"], (_, event) => event.repeat || acceptSelected()],
  ["Shift+A", "Accept all shown", ["A"], acceptShown],
  ["\\", "Draw a note; Enter saves it and Escape drops it", ["\\"], startNote],
];

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

function isForControl({ target, key }) {
  if (target.type === "range") return key === "ArrowLeft" || key === "ArrowRight";
  if (target.matches(".source")) return key in ARROWS;
  return target.matches("input");
}

function press(event) {
  const { key, target } = event;
  // Many keyboards type a backslash with AltGr or Option, so only a bare Ctrl or Alt is a shortcut.
  const isShortcut = event.metaKey || (key !== "\\" && (event.ctrlKey || event.altKey));
  if (isShortcut || event.isComposing || document.querySelector("dialog[open]")) return;
  if (target.type === "search" && ["Escape", "Enter", "ArrowDown"].includes(key))
    return target.blur();
  if (key === "Escape" && section === "shots") return cancelNote();
  if (isForControl(event)) return;
  const name = event.shiftKey && key in ARROWS ? `Shift+${key}` : key;
  const bindings = section === "shots" ? [...ANYWHERE, ...ON_SHOTS] : ANYWHERE;
  const [, , keys, act] = bindings.find((binding) => binding[2].includes(name)) ?? [];
  if (!act) return;
  event.preventDefault();
  act(keys.indexOf(name), event);
}

const listed = [...ON_SHOTS, ...ANYWHERE].map(([keys, meaning]) => [
  el(
    "dt",
    {},
    keys.split(" ").map((key) => el("kbd", {}, key)),
  ),
  el("dd", {}, meaning),
]);
fill($("keys").querySelector("dl"), listed);
$("show-keys").onclick = () => $("keys").showModal();
$("theme").onclick = switchTheme;
addEventListener("keydown", press);
