// A move being put together from a prompt's choices. It knows slots, and no game.
// A pick is an item such as "6#1": an option, and which of its copies.

export const isKnown = ({ slots = [] }) => slots.every((slot) => slot.pick ?? slot.range ?? slot.split);

export function itemsOf(options) {
  return options.map(
    (option, at) => `${option}#${options.slice(0, at).filter((each) => each === option).length}`,
  );
}

export const optionOf = (item) => item.slice(0, item.lastIndexOf("#"));

/** Proto JSON leaves out zeros and empty lists. */
function readSlot({ pick, range, split, ...naming }) {
  if (pick) return { ...naming, least: 0, most: 0, ...pick, items: itemsOf(pick.options ?? []) };
  if (range) return { ...naming, kind: "range", least: 0, most: 0, ...range };
  return {
    ...naming,
    kind: "split",
    total: 0,
    ...split,
    caps: split.caps.map((cap) => ({ amount: 0, ...cap })),
  };
}

/** The loosest slot that covers all of these. */
function merged(slots) {
  const [first] = slots;
  if (slots.length === 1 || first.kind === "split") return first;
  return {
    ...first,
    least: Math.min(...slots.map(({ least }) => least)),
    most: Math.max(...slots.map(({ most }) => most)),
    items: first.items && [...new Set(slots.flatMap(({ items }) => items))],
  };
}

/** A slot with only one possible value, which needs no control. */
export const isFixed = ({ kind, items, least }) =>
  kind === "PICK_KIND_WORD" && items.length === 1 && least === 1;

export class Draft {
  /** Choices with the same slots make one form: which of them is meant follows from what is picked. */
  forms;
  form;
  values = {};

  /** `choices` share a verb. `suggestion` is a list of slot values to start from. */
  constructor(choices, suggestion = []) {
    this.verb = choices[0].verb;
    const forms = new Map();
    for (const { slots = [] } of choices) {
      const shape = slots.map(({ name }) => name).join();
      forms.set(shape, [...(forms.get(shape) ?? []), slots.map(readSlot)]);
    }
    this.forms = [...forms.values()];
    this.use(this.forms[0]);
    for (const { slot, picks, amount, shares } of suggestion) {
      this.values[slot] = picks
        ? itemsOf(picks)
        : (amount ?? (shares ? sharesOf(shares) : this.values[slot]));
    }
  }

  use(form) {
    this.form = form;
    const before = this.values;
    this.values = {};
    for (const slot of form[0].map((_, at) => merged(form.map((slots) => slots[at])))) {
      const { name, kind, items, least } = slot;
      if (kind === "range") this.values[name] = least;
      else if (kind === "split") this.values[name] = {};
      else if (items.length === least) this.values[name] = items;
      else this.values[name] = (before[name] ?? []).filter((item) => items.includes(item));
    }
  }

  /** The form's slots, each as narrow as the values before it allow. */
  get slots() {
    let open = this.form;
    return this.form[0].map((_, at) => {
      const slot = merged(open.map((slots) => slots[at]));
      const fitting = open.filter((slots) => !this.faultOf(slots[at]));
      if (fitting.length) open = fitting;
      return slot;
    });
  }

  /** The slot that a click on a seat fills, if there is one. */
  get seatSlot() {
    return this.slots.find(({ kind, most }) => kind === "PICK_KIND_SEAT" && most === 1);
  }

  mostOf({ most, within }) {
    return within ? Math.min(most, this.values[within].length) : most;
  }

  toggle({ name, least, most }, item) {
    const picked = this.values[name];
    if (most === 1) this.values[name] = picked.includes(item) && !least ? [] : [item];
    else
      this.values[name] = picked.includes(item) ? picked.filter((each) => each !== item) : [...picked, item];
  }

  /** What is still wrong with a slot's value, or "". */
  faultOf(slot) {
    const value = this.values[slot.name];
    const { kind, least, items } = slot;
    if (kind === "split") return splitFault(slot, value);
    const most = this.mostOf(slot);
    if (kind === "range")
      return Number.isInteger(value) && value >= least && value <= most ? "" : `from ${least} to ${most}`;
    if (value.some((item) => !items.includes(item))) return "pick again";
    if (value.length > most) return `${value.length - most} too many`;
    if (value.length >= least) return "";
    if (value.length) return `pick ${least - value.length} more`;
    return most === 1 ? "pick one" : `pick ${least}${most > least ? " or more" : ""}`;
  }

  /** The move in the notation, or null while no choice allows it. */
  get move() {
    const slots = this.form.find((each) => each.every((slot) => !this.faultOf(slot)));
    return slots ? [this.verb, ...slots.flatMap((slot) => this.#words(slot))].join(" ") : null;
  }

  picks(name) {
    return (this.values[name] ?? []).map(optionOf);
  }

  #words({ name, kind, prefix }) {
    const value = this.values[name];
    const shares = () => Object.entries(value).filter(([, amount]) => amount);
    const words = kind === "range" ? [value] : kind === "split" ? shares().flat() : this.picks(name);
    return prefix && words.length ? [prefix, ...words] : words;
  }
}

const sharesOf = (shares) => Object.fromEntries(shares.map(({ seat, amount = 0 }) => [seat, amount]));

function splitFault({ total, caps }, shares) {
  const fits = ({ seat, amount: cap }, share = shares[seat] ?? 0) =>
    Number.isInteger(share) && share >= 0 && share <= cap;
  if (!caps.every((cap) => fits(cap))) return "each share is a whole number, up to that seat's chips";
  const left = total - Object.values(shares).reduce((sum, share) => sum + share, 0);
  if (!left) return "";
  return left > 0 ? `${left} left to share` : `${-left} too many`;
}
