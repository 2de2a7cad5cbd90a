// Passes windows and reactions for the player. Among people, the fuse depends only on what all can see.

import { millisUntil } from "./host.js";
import { preferences, saveTable, savedTable } from "./storage.js";

const FUSES = { PROMPT_KIND_WINDOW: 2500, PROMPT_KIND_REACTION: 4000 }; // milliseconds
const LONG_FUSE = 8000;
const MARGIN = 1000; // by which a pass beats the table's clock

export const isWindow = (prompt) => Boolean(prompt) && prompt.kind in FUSES;

const hasNothingToPlay = ({ choices }) => choices.length === 1 && !choices[0].slots;

export class Passing {
  /** The `promptId` that is about to be passed, and after how many `millis`. */
  fuse = null;

  #session;
  #timer;
  #passed = ""; // the last prompt that was passed for the player
  #storySeen; // how long the story was when the player last touched the page
  #turn; // the id of the turn that this page is showing
  #isElsewhere = false; // since the last touch, a turn has been taken somewhere else

  constructor(session, signal) {
    this.#session = session;
    const touched = () => {
      this.#storySeen = session.story.length;
      this.#isElsewhere = false;
    };
    for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, touched, { signal, capture: true });
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /** Every other seat is a bot's, so there is nobody to give a tell to. */
  get isAlone() {
    return this.#session.table.players.filter(({ bot }) => !bot).length === 1;
  }

  /** A hold is stored, so that it outlasts a reload and binds every tab. A time-out ends it. */
  get isHolding() {
    const { hold } = savedTable(this.#session.tableId);
    return Boolean(hold) && !(this.#lastTimeOut()?.seq > hold.seq);
  }

  hold() {
    const { tableId, update, prompt } = this.#session;
    if (this.isHolding) return;
    saveTable(tableId, { hold: { seq: update.seq, isForReaction: prompt?.kind === "PROMPT_KIND_REACTION" } });
  }

  release() {
    saveTable(this.#session.tableId, { hold: undefined });
  }

  /** A reaction that interrupts a held window does not use up the hold. */
  passedByHand() {
    const { tableId, prompt } = this.#session;
    if (prompt.kind === "PROMPT_KIND_WINDOW" || savedTable(tableId).hold?.isForReaction) this.release();
  }

  /**
   * Call it whenever the session, the hold or the setting may have changed. `isTarget`: a play has been aimed
   * at the seat. `isGuided`: the page is explaining this window.
   */
  review(reasons) {
    const { prompt } = this.#session;
    if (prompt) this.#storySeen ??= this.#session.story.length;
    this.#noteWhoMoved();
    const wanted = this.#mayPass() ? this.#delay(prompt, reasons) : null;
    if (wanted === null ? !this.fuse : this.fuse?.promptId === prompt.id) return;
    clearTimeout(this.#timer);
    this.fuse = null;
    if (wanted === null) return;
    const left = prompt.deadline ? millisUntil(prompt.deadline) : Infinity;
    this.fuse = { promptId: prompt.id, millis: Math.min(wanted, Math.max(left - MARGIN, left / 2)) };
    this.#timer = setTimeout(() => {
      this.#passed = prompt.id;
      this.#session.act(prompt.defaultMove, { byHand: false });
    }, this.fuse.millis);
  }

  /** A page that is left open must not pass what its player is holding on another device. */
  #noteWhoMoved() {
    const { prompt, update, player, isBehind } = this.#session;
    if (isBehind) return;
    const isTaken = this.#turn && update.prompt?.id !== this.#turn;
    this.#isElsewhere ||= Boolean(isTaken && update.happenings?.some(({ seat }) => seat === player.seat));
    this.#turn = isWindow(prompt) ? undefined : prompt?.id;
  }

  /** In milliseconds, or null to wait for the player. */
  #delay(prompt, { isTarget, isGuided }) {
    const atOnce = prompt.id === this.#passed ? FUSES[prompt.kind] : 0; // a pass that failed is not hammered
    if (this.isAlone) return hasNothingToPlay(prompt) && !isGuided ? atOnce : null;
    if (this.isHolding) return null;
    if (isTarget || isGuided) return LONG_FUSE;
    return preferences().passing === "at-once" && hasNothingToPlay(prompt) ? atOnce : FUSES[prompt.kind];
  }

  #mayPass() {
    const { prompt, signer, player, story } = this.#session;
    // A device that is only looking must not take the seat's key by passing.
    if (!isWindow(prompt) || preferences().passing === "never" || signer.isLockedOut) return false;
    if (this.#isElsewhere) return false;
    // After a time-out since the last key or click, passing would hide that the player is away.
    return player.presence === "PRESENCE_HERE" && story.lastIndexOf(this.#lastTimeOut()) < this.#storySeen;
  }

  #lastTimeOut() {
    const { player, story } = this.#session;
    return story.findLast(({ kind, seat }) => kind === "timed-out" && seat === player.seat);
  }
}
