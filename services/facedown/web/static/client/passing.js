// Passes windows and reactions for the player. The delay never depends on the cards, so it tells nothing.

import { preferences } from "./storage.js";

export const DELAY_MILLIS = 2500;

export const isWindow = (prompt) => ["PROMPT_KIND_WINDOW", "PROMPT_KIND_REACTION"].includes(prompt?.kind);

export class Passing {
  /** No window is passed until the player passes by hand, or turns this off. */
  holding = false;
  /** The id of the prompt that is about to be passed. */
  counting = "";

  #session;
  #timer;
  #storySeen; // how long the story was when the player last touched the page

  constructor(session, signal) {
    this.#session = session;
    const touched = () => (this.#storySeen = session.story.length);
    for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, touched, { signal, capture: true });
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /** Call it whenever the session, the hold or the setting may have changed. */
  review() {
    const { prompt, signer } = this.#session;
    const { passing } = preferences();
    if (prompt) this.#storySeen ??= this.#session.story.length;
    // A device that is only looking must not take the seat's key by passing.
    const isWanted = !this.holding && passing !== "never" && !signer.isLockedOut;
    const due = isWindow(prompt) && isWanted && this.#isPresent();
    if ((due ? prompt.id : "") === this.counting) return;
    clearTimeout(this.#timer);
    this.counting = due ? prompt.id : "";
    if (!due) return;
    const delay = passing === "at-once" && prompt.choices.length === 1 ? 0 : DELAY_MILLIS;
    this.#timer = setTimeout(() => this.#session.act(prompt.defaultMove, { byHand: false }), delay);
  }

  /** False after a time-out since the last key or click. Passing then would hide that the player is away. */
  #isPresent() {
    const { player, story } = this.#session;
    const lapsed = story
      .slice(this.#storySeen)
      .some(({ kind, seat }) => kind === "timed-out" && seat === player.seat);
    return player.presence === "PRESENCE_HERE" && !lapsed;
  }
}
