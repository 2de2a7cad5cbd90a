// The options of a game that is not built in as fields, made from its JSON Schema.

import { h } from "../ui/dom.js";
import { checkbox, field, select } from "../ui/widgets.js";
import { capital, plain } from "../ui/words.js";

/** Edits `options` in place. The host checks them, and says what is wrong. */
export function anyOptionFields({ optionsSchema: { properties = {} } }, options, changed) {
  const [fields, switches] = [[], []];
  for (const name of Object.keys(properties).sort()) {
    const { anyOf = [], ...own } = properties[name];
    const isOptional = anyOf.length === 2 && anyOf[1].type === "null";
    const schema = { ...(isOptional && anyOf[0]), ...own };
    const label = capital(plain(name));
    const set = (value) => {
      options[name] = value;
      changed();
    };
    if (schema.type === "boolean" && !isOptional)
      switches.push(checkbox([label, h("small", schema.description)], options[name], set));
    else fields.push(field(label, control(schema, isOptional, options[name], set), schema.description));
  }
  return [h(".fields", fields), switches];
}

function control({ type, enum: values, minimum, maximum }, isOptional, value, set) {
  if (values) {
    const choices = values.map((each) => [each, capital(String(each))]);
    return select(isOptional ? [[null, "None"], ...choices] : choices, value, set);
  }
  const input = (props, read) => {
    const oninput = ({ target }) => set(target.value === "" && isOptional ? null : read(target));
    return h("input", { ...props, oninput, placeholder: isOptional && "None" });
  };
  if (type === "string") return input({ value }, (target) => target.value);
  if (type === "integer" || type === "number") {
    const bounds = { min: minimum, max: maximum, step: type === "number" && "any", required: !isOptional };
    const read = (target) => (target.value === "" ? undefined : Number(target.value));
    return input({ type: "number", value, ...bounds }, read);
  }
  return json(value, set);
}

/** A list or a mapping is typed as JSON. The form cannot be sent while that does not parse. */
function json(value, set) {
  const oninput = ({ target }) => {
    try {
      set(JSON.parse(target.value));
      target.setCustomValidity("");
    } catch {
      target.setCustomValidity('Write this option as JSON, such as ["a", "b"].');
    }
  };
  // While it is being typed in, a redraw must leave its spacing alone.
  const text = JSON.stringify(value);
  const typed = document.activeElement?.value;
  return h("input", { value: spells(typed, text) ? typed : text, spellcheck: "false", oninput });
}

function spells(typed, text) {
  try {
    return JSON.stringify(JSON.parse(typed)) === text;
  } catch {
    return false;
  }
}
