// A game's options as fields, made from the schema that the host gives.

import { h } from "../ui/dom.js";
import { button, checkbox, field, select } from "../ui/widgets.js";
import { capital, plain } from "../ui/words.js";

const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** Edits `options`, the game's options in proto JSON, in place. */
export function optionFields(game, options, changed) {
  const titleOf = (name) => game.glossary?.find((term) => term.name === name)?.title ?? name;
  const entries = Object.entries(game.optionsSchema.properties).sort(([one], [other]) =>
    one.localeCompare(other),
  );
  const [simple, switches, long] = [[], [], []];
  for (const [name, whole] of entries) {
    const schema = { ...whole.anyOf?.[0], ...whole };
    const [key, label] = [camel(name), capital(plain(name))];
    const set = (value) => {
      options[key] = value;
      changed();
    };
    if (schema.type === "boolean") switches.push(checkbox(schema.description, options[key] ?? false, set));
    else if (schema.propertyNames)
      long.push(group(label, schema, handicaps(schema, options[key]?.chips ?? {}, titleOf, set)));
    else if (schema.type === "array")
      long.push(group(label, schema, names(game, schema, options[key].names ?? [], set)));
    else if (schema.type === "object")
      long.push(group(label, schema, counts(schema, options[key].counts, titleOf, set)));
    else
      simple.push(field(label, (schema.enum ? word : number)(schema, options[key], set), schema.description));
  }
  return [h(".fields", simple), switches, long.reverse()];
}

const group = (label, { description }, content) =>
  h("fieldset", h("legend", label), h("small", description), content);

const word = (schema, value, set) =>
  select(
    schema.enum.map((each) => [each, capital(each)]),
    value,
    set,
  );

function number({ minimum, maximum, anyOf, default: usual }, value, set) {
  const oninput = ({ target }) => set(target.value === "" ? undefined : Number(target.value));
  return h("input", {
    type: "number",
    min: minimum,
    max: maximum,
    required: !anyOf && usual !== undefined, // or the host would use its default without a word
    placeholder: anyOf && "None",
    value,
    oninput,
  });
}

function names(game, { default: all }, chosen, set) {
  const one = (name) => {
    const term = game.glossary.find((each) => each.name === name);
    const change = (isOn) =>
      set({ names: all.filter((each) => (each === name ? isOn : chosen.includes(each))) });
    return checkbox(term.title, chosen.includes(name), change, { title: term.rule });
  };
  return [
    h(
      ".row",
      button("All", () => set({ names: all }), ".pill"),
      button("None", () => set({ names: [] }), ".pill"),
    ),
    h(".grid", all.map(one)),
  ];
}

function counts({ default: all, additionalProperties: bounds }, chosen, titleOf, set) {
  const one = (name) =>
    field(
      titleOf(name),
      number(bounds, chosen[name], (count) => set({ counts: { ...chosen, [name]: count } })),
    );
  const inOrder = Object.keys(all).sort((a, b) =>
    a.length > 2 === b.length > 2 ? a.localeCompare(b, "en", { numeric: true }) : a.length - b.length,
  );
  return h(".grid.counts", inOrder.map(one));
}

function handicaps({ propertyNames, additionalProperties: bounds }, chosen, titleOf, set) {
  const change = (name) => (chips) => set({ chips: { ...chosen, [name]: chips } });
  const one = (name) => field(titleOf(name), number(bounds, chosen[name], change(name)));
  const listed = Object.keys(chosen).sort();
  const others = propertyNames.enum.filter((name) => !listed.includes(name));
  const choices = [["", "Add a power…"], ...others.map((name) => [name, titleOf(name)])];
  const props = { key: listed.length, "aria-label": "Add a handicap" };
  return [
    h(".grid.counts", listed.map(one)),
    h(
      ".row",
      select(choices, "", (name) => change(name)(0), props),
      listed.length > 0 && button("Clear", () => set({ chips: {} }), ".pill"),
    ),
  ];
}
