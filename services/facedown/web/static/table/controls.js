// A seat's hand and controls. They are made from the prompt's choices; the game supplies only the labels.

import { isWindow } from "../client/passing.js";
import { preferences } from "../client/storage.js";
import { h } from "../ui/dom.js";
import { button } from "../ui/widgets.js";
import { listed } from "../ui/words.js";
import { composer } from "./composer.js";
import { Draft, isKnown, optionOf } from "./draft.js";
import { hand } from "./hand.js";
import { clock } from "./pieces.js";
import { explain, tiles } from "./tiles.js";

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
  #moved;
  #promptId = "";
  #draft = null;
  #doubted = ""; // a verb that the player has been asked to confirm

  /** `moved` gets each move that the player makes by hand. */
  constructor(session, passing, { changed, moved }) {
    this.#session = session;
    this.#passing = passing;
    this.#changed = changed;
    this.#moved = moved;
  }

  toggleHold() {
    if (this.#passing.isHolding) this.#passing.release();
    else this.#passing.hold();
    this.#changed();
  }

  /** What the player is asked. A window that is being passed at once is never shown. */
  get prompt() {
    return this.#passing.fuse?.millis === 0 ? undefined : this.#session.prompt;
  }

  /** The hand and the controls, and `seatPicker`, with which a click on a seat fills the draft. */
  draw(scene) {
    const { prompt } = this;
    const { refusal } = this.#session;
    if (prompt && prompt.id !== this.#promptId) {
      this.#promptId = prompt.id;
      this.#draft = this.#firstDraft(scene);
      this.#doubted = "";
    }
    const draft = prompt && this.#draft;
    const verbs = [...new Set(prompt?.choices.filter(isKnown).map(({ verb }) => verb))];
    const rules = scene.display.rules(scene);
    const rule = rules.find(({ verb }) => verb === draft?.verb);
    const others = verbs.filter((verb) => !rules.some((each) => each.verb === verb));
    const begin = (verb) => this.#begin(scene, verb);
    const opener = (verb) => {
      const its = !rule && rules.find((each) => each.verb === verb);
      const isPlayable = verbs.includes(verb);
      return its && { isPlayable, open: () => (isPlayable ? begin(verb) : explain(its)) };
    };
    const playing = [
      refusal && h("p.notice.bad", { role: "alert" }, `Refused: ${refusal}`),
      h(
        "p.question",
        h("span", { "aria-live": "polite" }, this.#question(scene, rule)),
        prompt?.deadline && clock(prompt.deadline),
      ),
      rule && h("p.rule", rule.rule),
      hand(scene, draft, this.#changed, opener),
      draft ? this.#composer(scene, others) : h(".actions", this.#buttons(scene, others)),
      prompt && scene.display.showsHelp && helpLines(prompt, verbs),
    ];
    const isBusy = draft && draft.verb !== this.#firstDraft(scene)?.verb;
    const content = h(
      ".controls",
      { class: { busy: isBusy } },
      h(".playing", { "data-prompt": prompt?.id ?? "" }, playing),
      h(".beside", !rule && tiles(rules, verbs, begin), this.#hold(scene)),
    );
    return { content, seatPicker: (seat) => this.#seatPicker(draft, seat) };
  }

  #question(scene, rule) {
    const { prompt } = this;
    if (!prompt) return waitingFor(scene);
    if (this.#doubted) return scene.display.doubt(prompt, this.#doubted).question;
    return rule?.title ?? scene.display.question(scene, prompt);
  }

  /** If a turn's first choice has slots, as a draw has, its form is open from the start. */
  #firstDraft(scene) {
    const [first] = this.prompt.choices;
    return !isWindow(this.prompt) && first.slots && isKnown(first) ? this.#draftOf(scene, first.verb) : null;
  }

  #draftOf(scene, verb) {
    const choices = this.prompt.choices.filter((choice) => choice.verb === verb && isKnown(choice));
    return new Draft(choices, scene.display.suggestion(scene, this.prompt, verb));
  }

  #begin(scene, verb) {
    this.#draft = this.#draftOf(scene, verb);
    this.#doubted = "";
    if (isWindow(this.prompt) && !this.#passing.isAlone) this.#passing.hold();
    this.#changed();
  }

  #send(scene, move) {
    if (isWindow(this.prompt) && move === this.prompt.defaultMove) this.#passing.passedByHand();
    this.#moved(scene, move);
    this.#session.act(move);
  }

  #doubt(verb) {
    this.#doubted = verb;
    this.#changed();
  }

  #buttons(scene, verbs) {
    if (!this.prompt || !this.#doubted) return verbs.map((verb) => this.#verbButton(scene, verb));
    const verb = this.#doubted;
    const { label, instead } = scene.display.doubt(this.prompt, verb);
    return [
      this.#verbButton(scene, instead),
      button(label, () => this.#send(scene, verb), ".action.no", { key: "anyway" }),
      button("Back", () => this.#doubt(""), ".action", { key: "back" }),
    ];
  }

  #verbButton(scene, verb) {
    const { prompt } = this;
    const { fuse } = this.#passing;
    const hasSlots = prompt.choices.some((choice) => choice.verb === verb && choice.slots);
    const { label, classes = "" } = scene.display.action(scene, verb);
    const content = [
      label,
      hasSlots && "…",
      fuse &&
        verb === prompt.defaultMove &&
        h("span.fuse", { key: prompt.id, style: { "--delay": `${fuse.millis}ms` } }),
    ];
    const act = () => {
      if (hasSlots) this.#begin(scene, verb);
      else if (scene.display.doubt?.(prompt, verb)) this.#doubt(verb);
      else this.#send(scene, verb);
    };
    return button(content, act, `.action${classes}`, {
      key: verb,
      title: choiceOf(prompt, verb).help,
      "data-verb": verb,
    });
  }

  /** It keeps a place of its own through the whole game, so that a late click still finds it. */
  #hold(scene) {
    if (!scene.display.hasWindows(scene) || preferences().passing === "never" || this.#passing.isAlone)
      return null;
    const { isHolding } = this.#passing;
    const isOpen = isWindow(this.prompt);
    const lasts = isOpen && this.prompt.deadline ? clock(this.prompt.deadline) : "until you pass";
    const note = isHolding && isOpen ? lasts : isOpen ? "this window" : "the next window";
    const title = "Keeps a window open for you until you pass, or its clock runs out. Key: H";
    const props = { key: "hold", title, "aria-pressed": isHolding, "aria-keyshortcuts": "H" };
    const label = [isHolding ? "Holding " : "Hold ", h("small", note)];
    return button(label, () => this.toggleHold(), ".pill.hold", props);
  }

  /** A form that is open from the start has the `others` of the verbs on offer beside it. */
  #composer(scene, others) {
    const [draft, first] = [this.#draft, this.#firstDraft(scene)];
    const back = () => {
      this.#draft = first;
      this.#changed();
    };
    const buttons =
      first?.verb === draft.verb
        ? others.filter((verb) => verb !== draft.verb).map((verb) => this.#verbButton(scene, verb))
        : button("Back", back, ".action");
    return composer(scene, draft, {
      changed: this.#changed,
      send: (move) => this.#send(scene, move),
      buttons,
    });
  }

  #seatPicker(draft, seat) {
    const slot = draft?.seatSlot;
    const [item] = slot?.items.filter((each) => optionOf(each) === seat) ?? [];
    const pick = () => {
      draft.toggle(slot, item);
      this.#changed();
    };
    return item && { slot: slot.name, picked: draft.values[slot.name].includes(item), pick };
  }
}
