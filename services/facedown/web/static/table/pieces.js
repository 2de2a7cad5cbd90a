// Cards, chips and clocks.

import { millisUntil } from "../client/host.js";
import { h } from "../ui/dom.js";
import { forScreenReaders } from "../ui/widgets.js";
import { picture } from "./art.js";

const HURRY_SECONDS = 10;

/** A face is what a game's `face` gives. `size` is "", "small" or "tiny", for which it may have a `short` text. */
export function card({ label, text, short = text, art, hue, kind }, size = "") {
  const index = size === "tiny" ? short : text;
  const props = {
    role: "img",
    "aria-label": label,
    title: label,
    class: { [size]: size },
    style: { "--hue": hue },
  };
  return h(`span.card.${kind}`, props, h("span.index", index), picture(art));
}

export const cardBack = (size = "") =>
  h("span.card.back", { role: "img", "aria-label": "a card, face down", class: { [size]: size } });

export const cards = (scene, faces, size = "tiny") =>
  h(
    "span.cards",
    faces.map((face) => card(scene.display.face(face, scene), size)),
  );

/** A fan of backs with their number. */
export const backs = (count) =>
  h(
    "span.backs",
    h("span.fan", { "aria-hidden": true }, h("i"), h("i"), h("i")),
    count,
    forScreenReaders(" cards"),
  );

export function chips(amount, what = "") {
  const height = Math.min(4, Math.ceil(Math.log(amount + 1) / Math.log(5)));
  const stack = Array.from({ length: Math.max(1, height) }, () => h("i"));
  return h(
    "span.chips",
    h("span.stack", { "aria-hidden": true }, stack),
    forScreenReaders(what),
    h("b", amount),
    forScreenReaders(amount === 1 ? " chip" : " chips"),
  );
}

export const badge = (text, classes = "") => h(`span.badge${classes}`, text);

/** An empty element, whose text `runClocks` keeps up to date. */
export const clock = (deadline) =>
  h("span.clock", { key: deadline, role: "timer", "data-deadline": deadline, unmanaged: true });

export function showClocks() {
  for (const element of document.querySelectorAll("[data-deadline]")) {
    const seconds = Math.ceil(millisUntil(element.dataset.deadline) / 1000);
    const minutes = Math.floor(seconds / 60);
    const text =
      minutes >= 120
        ? `${Math.floor(minutes / 60)} h`
        : `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
    if (element.textContent !== text) element.textContent = text;
    element.toggleAttribute("data-hurry", seconds <= HURRY_SECONDS);
  }
}

export function runClocks(signal) {
  const ticking = setInterval(showClocks, 250);
  signal.addEventListener("abort", () => clearInterval(ticking));
}
