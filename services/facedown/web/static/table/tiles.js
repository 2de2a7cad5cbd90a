// The viewer's powers and Edicts, each with its rule, or on a phone a tap away from it.

import { openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button } from "../ui/widgets.js";
import { PHONE } from "./screen.js";

export const explain = ({ title, rule }) => openDialog(title, () => h("p", rule));

/** `begin(verb)` opens the form of a rule whose verb is among the `verbs` on offer. */
export function tiles(rules, verbs, begin) {
  const tile = (each) => {
    const { verb, title, kind, rule, note } = each;
    const playing = { key: verb, "data-verb": verb };
    const isPlayable = verbs.includes(verb);
    if (PHONE.matches)
      return isPlayable
        ? button(`Use ${title}`, () => begin(verb), ".tile.playable", playing)
        : button([title, note && `, ${note}`], () => explain(each), ".tile", { key: `about ${verb}` });
    const content = [
      isPlayable && h("span.badge.turn", "Play"),
      h("b", title),
      " ",
      h("span.kind", note ?? kind),
      " ",
      rule,
    ];
    return isPlayable
      ? button(content, () => begin(verb), ".tile.playable", playing)
      : h(".tile", { key: verb }, content);
  };
  // On a phone, an Edict's button is its card.
  const shown = rules.filter(({ kind }) => !PHONE.matches || kind === "power");
  const props = { role: "group", "aria-label": "Your powers and Edicts", tabindex: !PHONE.matches && 0 };
  return shown.length > 0 && h(".rules", props, shown.map(tile));
}
