// The form in which a move with slots is put together.

import { h } from "../ui/dom.js";
import { button, form, select } from "../ui/widgets.js";
import { isFixed, optionOf } from "./draft.js";
import { handSlot } from "./hand.js";
import { PHONE } from "./screen.js";
import { slotControl } from "./slots.js";

const mostTabs = () => (PHONE.matches ? 2 : 6); // more are a menu

/** `send` gets the move. The `buttons` stand beside the one that confirms it. */
export function composer(scene, draft, { changed, send, buttons }) {
  const inHand = handSlot(scene, draft)?.name;
  const slots = draft.slots.filter((slot) => slot.name !== inHand && !isFixed(slot));
  const { move } = draft;
  const confirm = { type: "submit", disabled: !move, "data-confirm": draft.verb };
  return form(
    ".composer",
    () => move && send(move),
    draft.forms.length > 1 && formTabs(scene, draft, changed),
    slots.map((slot) => slotControl(scene, draft, slot, changed)),
    h(".actions", h("button.action.primary", confirm, scene.display.confirmation(scene, draft)), buttons),
  );
}

/** Each form is named by the slots that tell it from the others. */
function formTabs(scene, draft, changed) {
  const isShared = (slot) =>
    !isFixed(slot) && draft.forms.every(([slots]) => slots.some(({ name }) => name === slot.name));
  const labels = draft.forms.map(([slots]) =>
    slots
      .filter((slot) => !isShared(slot))
      .map((slot) => (isFixed(slot) ? optionOf(slot.items[0]) : scene.display.slotNoun(slot.name)))
      .join(" "),
  );
  const use = (index) => {
    draft.use(draft.forms[index]);
    changed();
  };
  const chosen = draft.forms.indexOf(draft.form);
  const tab = (label, index) =>
    button(label, () => use(index), ".pill", { "aria-pressed": index === chosen });
  return h(
    ".slot.forms",
    { role: "group", "aria-label": "Which way" },
    labels.length > mostTabs()
      ? select([...labels.entries()], chosen, use, { "aria-label": "Which way" })
      : h(".options", labels.map(tab)),
  );
}
