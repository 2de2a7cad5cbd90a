// The control for each kind of slot. `changed` redraws.

import { h } from "../ui/dom.js";
import { button, select } from "../ui/widgets.js";
import { listed, tally } from "../ui/words.js";
import { itemsOf, optionOf } from "./draft.js";
import { card } from "./pieces.js";
import { PHONE } from "./screen.js";

const mostButtons = () => (PHONE.matches ? 7 : 16); // for picking one; more are a menu

const labelOf = (scene, draft, { name, label }) => scene.display.slotLabel(draft.verb, name) ?? label ?? name;

/** A slot's question and what it still lacks, above `content`. */
export function slotGroup(scene, draft, slot, content, note) {
  const [label, fault] = [labelOf(scene, draft, slot), draft.faultOf(slot)];
  const aside = note ?? (scene.display.showsHelp && slot.help);
  return h(
    ".slot",
    { key: slot.name, role: "group", "aria-label": label, "data-slot": slot.name },
    h(
      "p.caption",
      { title: slot.help },
      h("b", label),
      fault && h("span.lack", ` · ${fault}`),
      aside && [" · ", aside],
    ),
    content,
  );
}

export function slotControl(scene, draft, slot, changed) {
  const isRepeated = slot.kind === "PICK_KIND_SEAT" && slot.most > 1;
  if (PHONE.matches && slot.name === draft.seatSlot?.name) {
    const picked = h("bdi", listed(draft.picks(slot.name).map(scene.name)) || "tap a seat");
    return slotGroup(scene, draft, slot, null, picked);
  }
  const isMenu =
    slot.most === 1 && slot.items?.length > mostButtons() && !scene.display.isMainChoice?.(slot.name);
  const draw =
    { range: amount, split: shares }[slot.kind] ?? (isRepeated ? repeatedSeats : isMenu ? menu : picks);
  return slotGroup(scene, draft, slot, draw(scene, draft, slot, changed));
}

function menu(scene, draft, slot, changed) {
  const textOf = (option) =>
    slot.kind === "PICK_KIND_CARD"
      ? scene.display.face(option, scene).label
      : scene.display.word(option, scene, draft);
  const choose = (item) => {
    draft.values[slot.name] = item ? [item] : [];
    changed();
  };
  const options = [["", "Pick…"], ...slot.items.map((item) => [item, textOf(optionOf(item))])];
  return select(options, draft.values[slot.name][0] ?? "", choose, {
    "aria-label": labelOf(scene, draft, slot),
  });
}

/** A button for one item of a pick. */
export function pickButton(draft, slot, item, changed, classes, content) {
  const pick = () => {
    draft.toggle(slot, item);
    changed();
  };
  const isPicked = draft.values[slot.name].includes(item);
  const props = { key: item, "aria-pressed": isPicked, disabled: !isPicked && !slot.items.includes(item) };
  return button(content, pick, classes, { ...props, "data-option": optionOf(item) });
}

function picks(scene, draft, slot, changed) {
  const one = (item, option = optionOf(item)) => {
    if (slot.kind === "PICK_KIND_CARD")
      return pickButton(
        draft,
        slot,
        item,
        changed,
        ".held",
        card(scene.display.face(option, scene), "small"),
      );
    const label =
      slot.kind === "PICK_KIND_SEAT"
        ? h("bdi", scene.name(option))
        : scene.display.word(option, scene, draft);
    return pickButton(draft, slot, item, changed, ".pill", label);
  };
  return h(
    ".options",
    slot.items.map((item) => one(item)),
  );
}

function stepper(label, value, least, most, set) {
  const step = (sign, name, to) =>
    button(sign, () => set(Math.min(most, Math.max(least, Math.round(to) || 0))), ".step", {
      "aria-label": `${label}: ${name}`,
    });
  const oninput = ({ target }) => set(target.value === "" ? "" : Number(target.value));
  const input = h("input", {
    type: "number",
    inputmode: "numeric",
    min: least,
    max: most,
    value,
    oninput,
    "aria-label": label,
  });
  return h("span.stepper", step("−", "less", value - 1), input, step("+", "more", Number(value) + 1));
}

function amount(scene, draft, slot, changed) {
  const { name, least, most } = slot;
  const [value, label] = [draft.values[name], labelOf(scene, draft, slot)];
  const set = (to) => {
    draft.values[name] = to;
    changed();
  };
  const marks = scene.display.amounts(scene, draft.verb, slot).filter(([, to]) => to >= least && to <= most);
  const oninput = ({ target }) => set(Number(target.value));
  return h(
    ".options",
    stepper(label, value, least, most, set),
    least < most &&
      draft.slots.length <= (PHONE.matches ? 1 : 2) &&
      h("input", { type: "range", min: least, max: most, value, oninput, "aria-label": `${label}: slider` }),
    marks.map(([text, to]) => button(text, () => set(to), ".pill")),
  );
}

function seatStepper(scene, seat, value, most, set) {
  const name = scene.name(seat);
  return h("span.share", { "data-option": seat }, h("bdi", name), stepper(name, value, 0, most, set));
}

function shares(scene, draft, { name, caps }, changed) {
  const share = ({ seat, amount: most }) =>
    seatStepper(scene, seat, draft.values[name][seat] ?? 0, most, (to) => {
      draft.values[name][seat] = to === "" ? 0 : to;
      changed();
    });
  return h(".options.shares", caps.map(share));
}

function repeatedSeats(scene, draft, { name, items }, changed) {
  const picked = draft.picks(name);
  const times = ([seat, most]) =>
    seatStepper(scene, seat, picked.filter((each) => each === seat).length, most, (to) => {
      const copies = Array.from({ length: Math.min(to, most) }, () => seat);
      draft.values[name] = itemsOf([...picked.filter((each) => each !== seat), ...copies]);
      changed();
    });
  return h(".options.shares", tally(items.map(optionOf)).map(times));
}
