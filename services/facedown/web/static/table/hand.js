// The viewer's own cards. While a draft asks for some of them, they are its buttons.

import { h } from "../ui/dom.js";
import { spoken } from "../ui/widgets.js";
import { itemsOf } from "./draft.js";
import { card } from "./pieces.js";
import { pickButton, slotGroup } from "./slots.js";

export const handSlot = (scene, draft) =>
  draft?.slots.find((slot) => scene.look.isFromHand(draft.verb, slot.name));

export function hand(scene, draft, changed) {
  const { held, caption } = scene.look.hand(scene);
  const slot = handSlot(scene, draft);
  const items = itemsOf(held.map(({ face }) => face));
  const one = ({ face, count, isBest }, at) => {
    const content = [
      card(scene.look.face(face, scene)),
      count > 1 && h("span.count", `×${count}`),
      isBest &&
        h(
          "span.star",
          { title: "In your best five" },
          h("span", { "aria-hidden": true }, "★"),
          spoken(", in the best five"),
        ),
    ];
    return slot
      ? pickButton(draft, slot, items[at], changed, ".held", content)
      : h("span.held", { key: items[at] }, content);
  };
  const row = h(".hand", { class: { many: held.length > 9 } }, held.map(one));
  if (slot) return slotGroup(scene, draft, slot, row);
  return h(".slot", { role: "group", "aria-label": "Cards in hand" }, h("p.caption", caption), row);
}
