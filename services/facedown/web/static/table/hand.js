// The viewer's own cards. While a draft asks for some of them, they are its buttons.

import { h } from "../ui/dom.js";
import { button, forScreenReaders } from "../ui/widgets.js";
import { itemsOf } from "./draft.js";
import { card } from "./pieces.js";
import { PHONE } from "./screen.js";
import { pickButton, slotGroup } from "./slots.js";

export const handSlot = (scene, draft) =>
  draft?.slots.find((slot) => scene.display.isFromHand(draft.verb, slot, scene));

/** `opener(verb)` gives what a click on a card does, as `{ open, isPlayable }`, if the card has such a verb. */
export function hand(scene, draft, changed, opener) {
  const { held, caption } = scene.display.hand(scene, draft);
  const slot = handSlot(scene, draft);
  // Cards that are only for reference make room: on a phone always, and elsewhere for a large form.
  const isLarge = draft?.forms.length > 1 || draft?.slots.some(({ kind }) => kind === "split");
  const isAside = !slot && Boolean(PHONE.matches ? draft || !scene.isLive : isLarge);
  const items = itemsOf(held.map(({ face }) => face));
  const one = ({ face, count, isBest, verb }, at) => {
    const content = [
      card(scene.display.face(face, scene), isAside ? "tiny" : ""),
      count > 1 && h("span.count", `×${count}`),
      isBest &&
        h(
          "span.star",
          { title: "In your best five" },
          h("span", { "aria-hidden": true }, "★"),
          forScreenReaders(", in the best five"),
        ),
    ];
    if (slot) return pickButton(draft, slot, items[at], changed, ".held", content);
    const { open, isPlayable } = (!isAside && opener?.(verb)) || {};
    const props = { key: items[at], class: { playable: isPlayable }, "data-card": isPlayable && verb };
    return open ? button(content, open, ".held", props) : h("span.held", { key: items[at] }, content);
  };
  const row = h(".hand", { class: { many: held.length > 8, aside: isAside } }, held.map(one));
  if (slot) return slotGroup(scene, draft, slot, row, caption);
  return h(".slot", { role: "group", "aria-label": "Cards in hand" }, h("p.caption", caption), row);
}
