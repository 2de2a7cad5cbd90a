// A seat's hand and controls. They are made from the prompt's choices; the game supplies only the labels.

import { DELAY_MILLIS, isWindow } from "../client/passing.js";
import { preferences } from "../client/storage.js";
import { h } from "../ui/dom.js";
import { button, form } from "../ui/widgets.js";
import { listed } from "../ui/words.js";
import { Draft, isFixed, isKnown, optionOf } from "./draft.js";
import { hand, handSlot } from "./hand.js";
import { clock } from "./pieces.js";
import { slotControl } from "./slots.js";

export function waitingFor(scene) {
  const names = scene.waiting.map(({ seat }) => seat).filter((seat) => !scene.isLive || seat !== scene.me);
  if (!names.length) return "One moment…";
  return names.length > 3
    ? `Waiting for ${names.length} players…`
    : `Waiting for ${listed(names.map(scene.name))}…`;
}

const choiceOf = (prompt, verb) => prompt.choices.find((choice) => choice.verb === verb);

function helpLines(prompt, verbs) {
  const choices = verbs.map((verb) => choiceOf(prompt, verb)).filter(({ help }) => help);
  return h(
    "ul.choice-help",
    choices.map(({ label, help }) => h("li", h("b", label), ` · ${help}`)),
  );
}

export class Controls {
  #session;
  #passing;
  #changed;
  #promptId = "";
  #draft = null;

  constructor(session, passing, changed) {
    this.#session = session;
    this.#passing = passing;
    this.#changed = changed;
  }

  toggleHold() {
    this.#passing.holding = !this.#passing.holding;
    this.#changed();
  }

  /** The hand and the controls, and `seatPicker`, with which a click on a seat fills the draft. */
  draw(scene) {
    const { prompt, refusal } = this.#session;
    if (prompt && prompt.id !== this.#promptId) {
      this.#promptId = prompt.id;
      this.#draft = this.#firstDraft(scene, prompt);
    }
    const draft = prompt && this.#draft;
    const verbs = [...new Set(prompt?.choices.filter(isKnown).map(({ verb }) => verb))];
    const rules = scene.display.rules(scene);
    const rule = rules.find(({ verb }) => verb === draft?.verb);
    const others = verbs.filter((verb) => !rules.some((each) => each.verb === verb));
    const playing = [
      refusal && h("p.notice.bad", { role: "alert" }, `Refused: ${refusal}`),
      h(
        "p.question",
        h(
          "span",
          { "aria-live": "polite" },
          prompt ? scene.display.question(scene, prompt) : waitingFor(scene),
        ),
        prompt?.deadline && clock(prompt.deadline),
      ),
      rule && h("p.rule", h("b", `${rule.title}. `), rule.rule),
      hand(
        scene,
        draft,
        this.#changed,
        (verb) => !rule && verbs.includes(verb) && (() => this.#begin(scene, verb)),
      ),
      draft
        ? this.#composer(scene, draft, others)
        : h(
            ".actions",
            others.map((verb) => this.#verbButton(scene, verb)),
            this.#hold(scene),
          ),
      prompt && scene.display.showsHelp && helpLines(prompt, verbs),
    ];
    const tiles = rules.map((each) => this.#ruleTile(scene, each, verbs.includes(each.verb)));
    const content = h(
      ".controls",
      h(".playing", playing),
      !rule &&
        tiles.length > 0 &&
        h(".rules", { role: "group", "aria-label": "Your powers and Edicts" }, tiles),
    );
    return { content, seatPicker: (seat) => this.#seatPicker(draft, seat) };
  }

  /** If a turn's first choice has slots, as a draw has, its form is open from the start. */
  #firstDraft(scene, prompt) {
    const [first] = prompt.choices;
    return !isWindow(prompt) && first.slots && isKnown(first) ? this.#draftOf(scene, first.verb) : null;
  }

  #draftOf(scene, verb) {
    const { prompt } = this.#session;
    const choices = prompt.choices.filter((choice) => choice.verb === verb && isKnown(choice));
    return new Draft(choices, scene.display.suggestion(scene, prompt, verb));
  }

  #begin(scene, verb) {
    this.#draft = this.#draftOf(scene, verb);
    if (isWindow(this.#session.prompt)) this.#passing.holding = true;
    this.#changed();
  }

  #send(move) {
    if (move === "pass") this.#passing.holding = false;
    this.#session.act(move);
  }

  #verbButton(scene, verb) {
    const { prompt } = this.#session;
    const hasSlots = prompt.choices.some((choice) => choice.verb === verb && choice.slots);
    const isCounting = verb === "pass" && this.#passing.counting === prompt.id;
    const { label, classes = "" } = scene.display.action(scene, verb);
    const content = [
      label,
      hasSlots && "…",
      isCounting && h("span.fuse", { key: prompt.id, style: { "--delay": `${DELAY_MILLIS}ms` } }),
    ];
    const act = () => (hasSlots ? this.#begin(scene, verb) : this.#send(verb));
    return button(content, act, `.action${classes}`, {
      key: verb,
      title: choiceOf(prompt, verb).help,
      "data-verb": verb,
    });
  }

  #hold(scene) {
    if (!scene.display.hasWindows(scene) || preferences().passing === "never") return null;
    const { holding } = this.#passing;
    const title = "Keeps a window open for you until you pass. Key: H";
    const label = isWindow(this.#session.prompt) ? "Hold" : "Hold the next window";
    const props = { key: "hold", title, "aria-pressed": holding, "aria-keyshortcuts": "H" };
    return button(label, () => this.toggleHold(), ".pill.hold", props);
  }

  #ruleTile(scene, { verb, title, kind, rule, note }, isPlayable) {
    const content = [
      isPlayable && h("span.badge.turn", "Play"),
      h("b", title),
      " ",
      h("span.kind", note ?? kind),
      " ",
      rule,
    ];
    if (!isPlayable) return h(".tile", { key: verb }, content);
    return button(content, () => this.#begin(scene, verb), ".tile.playable", {
      key: verb,
      "data-verb": verb,
    });
  }

  /** A form that is open from the start has the `others` of the verbs on offer beside it. */
  #composer(scene, draft, others) {
    const inHand = handSlot(scene, draft)?.name;
    const slots = draft.slots.filter((slot) => slot.name !== inHand && !isFixed(slot));
    const first = this.#firstDraft(scene, this.#session.prompt);
    const back = () => {
      this.#draft = first;
      this.#changed();
    };
    const { move } = draft;
    const confirm = { type: "submit", disabled: !move, "data-confirm": draft.verb };
    return form(
      ".composer",
      () => move && this.#send(move),
      draft.forms.length > 1 && this.#formTabs(scene, draft),
      slots.map((slot) => slotControl(scene, draft, slot, this.#changed)),
      h(
        ".actions",
        h("button.action.primary", confirm, scene.display.confirmation(scene, draft)),
        first?.verb === draft.verb
          ? others.filter((verb) => verb !== draft.verb).map((verb) => this.#verbButton(scene, verb))
          : button("Back", back, ".action"),
      ),
    );
  }

  /** Each form is named by the slots that tell it from the others. */
  #formTabs(scene, draft) {
    const isShared = (slot) =>
      !isFixed(slot) && draft.forms.every(([slots]) => slots.some(({ name }) => name === slot.name));
    const tab = (each) => {
      const telling = each[0].filter((slot) => !isShared(slot));
      const label = telling.map((slot) =>
        isFixed(slot) ? optionOf(slot.items[0]) : scene.display.slotNoun(slot.name),
      );
      const use = () => {
        draft.use(each);
        this.#changed();
      };
      return button(label.join(" "), use, ".pill", { "aria-pressed": each === draft.form });
    };
    return h(
      ".slot.forms",
      { role: "group", "aria-label": "Which way" },
      h(".options", draft.forms.map(tab)),
    );
  }

  #seatPicker(draft, seat) {
    const slot = draft?.slots.find(({ kind, most }) => kind === "PICK_KIND_SEAT" && most === 1);
    const [item] = slot?.items.filter((each) => optionOf(each) === seat) ?? [];
    const pick = () => {
      draft.toggle(slot, item);
      this.#changed();
    };
    return item && { picked: draft.values[slot.name].includes(item), pick };
  }
}
