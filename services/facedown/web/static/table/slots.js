// The control for each kind of slot. `changed` redraws.

import { h } from "../ui/dom.js";
import { button } from "../ui/widgets.js";
import { tally } from "../ui/words.js";
import { itemsOf, optionOf } from "./draft.js";
import { card } from "./pieces.js";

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
  const draw = { range: amount, split: shares }[slot.kind] ?? (isRepeated ? repeatedSeats : picks);
  return slotGroup(scene, draft, slot, draw(scene, draft, slot, changed));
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
  const marks = scene.display.amounts(scene, draft.verb).filter(([, to]) => to >= least && to <= most);
  const oninput = ({ target }) => set(Number(target.value));
  return h(
    ".options",
    stepper(label, value, least, most, set),
    least < most &&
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
  return h(".options", caps.map(share));
}

function repeatedSeats(scene, draft, { name, items }, changed) {
  const picked = draft.picks(name);
  const times = ([seat, most]) =>
    seatStepper(scene, seat, picked.filter((each) => each === seat).length, most, (to) => {
      const copies = Array.from({ length: Math.min(to, most) }, () => seat);
      draft.values[name] = itemsOf([...picked.filter((each) => each !== seat), ...copies]);
      changed();
    });
  return h(".options", tally(items.map(optionOf)).map(times));
}
