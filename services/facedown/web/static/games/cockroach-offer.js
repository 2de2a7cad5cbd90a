// The travelling card of Cockroach Poker, and the trail of its claims across the felt.

import { at, slide, pointAt } from "../table/motion.js";
import { card, cardBack } from "../table/pieces.js";
import { PHONE } from "../table/screen.js";
import { h, patch } from "../ui/dom.js";

const slid = new WeakSet();

export function drawOffer(ring, { view, open }, face) {
  const overlay = ring.querySelector(".overlay");
  const last = view.chain.at(-1);
  if (!last || PHONE.matches) return patch(overlay, []);
  const known = view.card ?? open[last.seat]?.card;
  const [from, to] = [pointAt(ring, last.seat, 8), pointAt(ring, last.target, 38)];
  const props = { key: `${last.seat} ${last.target}`, style: { translate: at(to) } };
  patch(overlay, [
    h(
      "svg.trail",
      { "aria-hidden": true },
      view.chain.map((leg, index) => trail(ring, leg, index)),
    ),
    h(".travelling", props, known ? card(face(known), "small") : cardBack("small")),
  ]);
  const travelling = overlay.lastChild;
  if (!slid.has(travelling)) slide(travelling, from, to);
  slid.add(travelling);
}

/** A curve that bends towards the middle, with its number halfway. */
function trail(ring, { seat, target }, index) {
  const [from, bend, to] = [pointAt(ring, seat, 6), pointAt(ring), pointAt(ring, target, 6)];
  const [x, y] = [0, 1].map((axis) => (from[axis] + 2 * bend[axis] + to[axis]) / 4);
  return [
    h("path", { d: `M${from}Q${bend} ${to}` }),
    h("circle.start", { cx: from[0], cy: from[1], r: 4 }),
    h("circle", { cx: x, cy: y, r: 10 }),
    h("text", { x, y }, index + 1),
  ];
}
