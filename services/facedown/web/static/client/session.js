// One viewer at one live table: follows its stream through any break, checks the host, and sends moves.

import { backoff, call, pause, stream } from "./api.js";
import { fromHex, newId, toBase64 } from "./bytes.js";
import { pinsOf, signatureFaults, tableFaults } from "./fairness.js";
import { host, noteHostTime } from "./host.js";
import { Receipt } from "./receipt.js";
import { saveTable, savedTable } from "./storage.js";

const LOST =
  "The host no longer has part of the game that you were shown. Your receipt keeps both histories.";

export class Session {
  table = null;
  update = null;
  /** Every happening so far, each with its update's `seq` and the `table` as it then was. */
  story = [];
  connected = true;
  faults = new Set();
  signaturesChecked = false;
  /** Why the last move was refused. */
  refusal = "";

  #changed;
  #pinned;
  #behind = true;
  #answered = "";
  #revealing = false;

  constructor(tableId, changed) {
    const { owner, seating } = savedTable(tableId);
    Object.assign(this, { tableId, owner, seating: seating?.token ? seating : undefined });
    this.receipt = this.seating && new Receipt(tableId, seating);
    this.#pinned = this.seating;
    this.#changed = changed;
  }

  get player() {
    return this.table?.players.find(({ seat }) => seat === this.seating?.seat);
  }

  /** What this seat is asked and has not yet answered. */
  get prompt() {
    const prompt = this.update?.prompt;
    return !this.#behind && prompt?.id !== this.#answered ? prompt : undefined;
  }

  /** Ends with the table, or when `signal` fires. Throws a refusal that trying again cannot mend. */
  async follow(signal) {
    for (const update of (await this.receipt?.resume()) ?? []) await this.#accept(update);
    if (this.receipt?.hasLostAHistory) this.faults.add(LOST);
    for (let failures = 0; !signal.aborted && !this.update?.over; failures++) {
      try {
        await this.#watch(signal, () => (failures = 0));
      } catch (error) {
        if (signal.aborted) return;
        if (error.reason === "HISTORY_LOST") this.#startOver();
        else if (error.reason === "WRONG_TOKEN") throw this.#unseated(error);
        else if (!error.retryable && error.reason !== "RATE_LIMITED") throw error;
        this.connected = false;
        this.#changed();
      }
      if (!this.update?.over) await pause(backoff(failures), signal);
    }
    this.#changed();
  }

  async act(move) {
    if (!this.prompt) return;
    const request = { requestId: newId(), promptId: this.prompt.id, move };
    this.#answered = request.promptId;
    this.refusal = "";
    this.#changed();
    try {
      await this.receipt.keepMove(this.update.seq, request);
      await this.send("TableService/Act", request);
    } catch (error) {
      if (this.#answered === request.promptId) this.#answered = "";
      const overtaken = ["STALE_PROMPT", "TABLE_ENDED"].includes(error.reason);
      if (!(overtaken && move.verb === "pass" && !move.values?.length)) this.refusal = error.message;
      this.#changed();
    }
  }

  /** A write at this table, by default as the seat. */
  send(rpc, fields = {}, token = this.seating.token) {
    return call(rpc, { tableId: this.tableId, requestId: newId(), ...fields }, token);
  }

  async #watch(signal, heard) {
    const watching = new AbortController();
    const cut = () => watching.abort();
    let lastHeard = Date.now();
    // By the wall clock, so that a phone that wakes from sleep drops its dead connection at once.
    const watchdog = setInterval(
      () => Date.now() - lastHeard > host.heartbeatSeconds * 2000 + 5000 && cut(),
      1000,
    );
    signal.addEventListener("abort", cut, { signal: watching.signal });
    addEventListener("offline", cut, { signal: watching.signal });
    const last = this.update;
    const request = { tableId: this.tableId, afterSeq: last?.seq ?? 0, afterHash: last?.hash };
    const opened = ({ headers }) => noteHostTime(headers.get("date"), true);
    try {
      if (last) await this.#checkIfBehind(last);
      for await (const { update, heartbeat, behind } of stream(
        "TableService/Watch",
        request,
        this.seating?.token,
        watching.signal,
        opened,
      )) {
        lastHeard = Date.now();
        heard();
        noteHostTime((update ?? heartbeat)?.time);
        if (!update) continue;
        await this.receipt?.keepUpdate(update); // before it is shown, so that the receipt misses nothing
        await this.#accept(update);
        this.#setBehind(Boolean(behind));
      }
    } finally {
      clearInterval(watchdog);
      cut();
    }
  }

  /** A resumed stream says nothing until something happens, so this asks whether `last` is the newest. */
  async #checkIfBehind(last) {
    const { update } = await call("TableService/GetTable", { tableId: this.tableId }, this.seating?.token);
    this.#setBehind(update.hash !== last.hash);
  }

  #setBehind(behind) {
    this.#behind = behind;
    if (behind) return;
    this.connected = true;
    this.#reveal();
    this.#changed();
  }

  async #accept(update) {
    const table = update.table ?? this.table;
    this.#pinned ??= pinsOf(table);
    const faults = update.table ? tableFaults(table, this.#pinned, update.over) : [];
    if (update.signature || update.over) {
      const found = await signatureFaults(this.tableId, update, this.#pinned);
      this.signaturesChecked = found !== null;
      faults.push(...(found ?? []));
    }
    faults.forEach((fault) => this.faults.add(fault));
    this.story.push(...(update.happenings ?? []).map((each) => ({ ...each, seq: update.seq, table })));
    Object.assign(this, { table, update });
  }

  /** Reveals only once every seat is taken, or a later seat could choose its entropy to suit this one's. */
  async #reveal() {
    const { state, players } = this.table;
    const isFull =
      state === "TABLE_STATE_REVEALING" && players.every(({ presence }) => presence !== "PRESENCE_FREE");
    if (!isFull || !this.seating?.entropy || this.player.entropy || this.#revealing) return;
    this.#revealing = true;
    try {
      await this.send("TableService/RevealEntropy", { entropy: toBase64(fromHex(this.seating.entropy)) });
    } catch (error) {
      if (error.reason !== "WRONG_STATE") this.refusal = error.message; // else another tab was first
      this.#changed();
    }
    this.#revealing = false;
  }

  #startOver() {
    this.faults.add(LOST);
    this.receipt?.beginAnotherHistory();
    Object.assign(this, { update: null, story: [] });
  }

  #unseated(error) {
    const { seating } = savedTable(this.tableId);
    if (seating?.token === this.seating?.token)
      saveTable(this.tableId, { seating: { ...seating, token: "" } });
    return error;
  }
}
