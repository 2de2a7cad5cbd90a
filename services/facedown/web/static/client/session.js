// One viewer at one live table: follows its stream through any break, checks the host, and sends moves.

import { backoff, call, pause, stream } from "./api.js";
import { fromHex, newId, toBase64 } from "./bytes.js";
import { Checks } from "./fairness.js";
import { host, noteHostTime } from "./host.js";
import { rejoin } from "./joining.js";
import { currentPlayer, recordToken } from "./player.js";
import { Receipt } from "./receipt.js";
import { Signer } from "./signer.js";
import { Socket } from "./socket.js";
import { saveTable, savedTable } from "./storage.js";

const LOST =
  "The host no longer has part of the game that you were shown. Your receipt keeps both histories.";

export class Session {
  table = null;
  update = null;
  /** Every happening so far, each with its update's `seq` and the `table` as it then was. */
  story = [];
  connected = true;
  signer = new Signer(this);
  /** Why the last move was refused. */
  refusal = "";
  /** This page has asked to leave, so the end of its token is no news. */
  hasLeft = false;

  #changed;
  #socket; // while one carries the stream
  #behind = true;
  #asked = {}; // the latest prompt's `id`, and the `hash` of the update that first had it
  #answered = "";
  #revealing = false;
  #hasHead = false;

  constructor(tableId, changed) {
    const { seating } = savedTable(tableId);
    Object.assign(this, { tableId, seating: seating?.token ? seating : undefined });
    /** The ticket of a seat whose token the owner replaced. It can still dispute once the table has ended. */
    this.former = !this.seating && seating?.replacedToken ? seating : undefined;
    this.receipt = (this.seating ?? this.former) && new Receipt(tableId, seating);
    this.checks = new Checks(tableId, this.seating);
    this.#changed = changed;
  }

  get player() {
    return this.table?.players.find(({ seat }) => seat === this.seating?.seat);
  }

  /** The token for the owner's calls, if this browser has one. */
  get owner() {
    const player = currentPlayer();
    return player && player.id === this.table?.ownerPlayerId ? player.token : savedTable(this.tableId).owner;
  }

  /** The token for the seat's record and disputes, if it may have them now. */
  get recordToken() {
    if (this.seating || (this.former && this.update?.over)) return recordToken(savedTable(this.tableId));
    return undefined;
  }

  /** The log has later updates than `update`. */
  get isBehind() {
    return this.#behind;
  }

  /** What this seat is asked and has not yet answered. */
  get prompt() {
    const prompt = this.update?.prompt;
    return !this.#behind && prompt?.id !== this.#answered ? prompt : undefined;
  }

  /** Ends with the table, or when `signal` fires. Throws a refusal that trying again cannot mend. */
  async follow(signal) {
    if (this.seating) await this.#resume();
    for (let failures = 0; !signal.aborted && !this.update?.over; failures++) {
      try {
        await this.#withToken((token) => this.#watch(token, signal, () => (failures = 0)));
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

  /** Answers the prompt with a move in the notation. Only one made `byHand` may change the seat's key. */
  async act(text, { byHand = true } = {}) {
    if (!this.prompt) return;
    const request = { requestId: newId(), promptId: this.prompt.id, text };
    const { hash } = this.#asked;
    this.#answered = request.promptId;
    this.refusal = "";
    this.#changed();
    try {
      const isRekeyed = byHand && (await this.signer.takeOver());
      const hasKey = isRekeyed ? this.signer.publicKey : this.player.publicKey;
      if (hasKey) request.signature = await this.signer.signature(hash, text);
      await this.receipt.keepMove(this.update.seq, request);
      await this.#sendMove(request);
      if (isRekeyed) this.#keepHead();
    } catch (error) {
      if (this.#answered === request.promptId) this.#answered = "";
      const overtaken = ["STALE_PROMPT", "TABLE_ENDED"].includes(error.reason);
      if (!(overtaken && text === "pass")) this.refusal = error.message;
      this.#changed();
    }
  }

  /** While the table fills, this frees the seat, and so ends its ticket. */
  async leave() {
    this.hasLeft = true;
    await this.send("TableService/LeaveTable").catch((error) => {
      this.hasLeft = false;
      throw error;
    });
    const { table } = await call("TableService/GetTable", { tableId: this.tableId });
    if (table.state !== "TABLE_STATE_OPEN") return;
    saveTable(this.tableId, { seating: undefined, playerId: this.owner && table.ownerPlayerId });
  }

  /** A write at this table: with the `token`, or else as the seat. */
  send(rpc, fields = {}, token = undefined) {
    const request = { tableId: this.tableId, requestId: newId(), ...fields };
    return token ? call(rpc, request, token) : this.#withToken((own) => call(rpc, request, own));
  }

  /** Adds to the ticket, here and in storage, and takes up what other tabs have added. */
  note(changes = {}) {
    const { seating } = savedTable(this.tableId);
    if (seating?.receipt !== this.seating.receipt) return void Object.assign(this.seating, changes);
    Object.assign(this.seating, seating, changes);
    if (Object.keys(changes).length) saveTable(this.tableId, { seating: this.seating });
  }

  /** Runs `use` with the seat's token; and again with the new one, if the player's devices were signed out. */
  async #withToken(use) {
    const token = this.seating?.token;
    try {
      return await use(token);
    } catch (error) {
      if (error.reason !== "WRONG_TOKEN" || !this.seating || !(await rejoin(this.tableId))) throw error;
      this.note();
      if (this.seating.token === token) throw error;
      return this.#withToken(use);
    }
  }

  /** On the socket, if there is one. Act makes any further tries, under the same request id. */
  async #sendMove(request) {
    try {
      if (this.#socket) return await this.#socket.act(request);
    } catch (error) {
      if (!error.retryable && error.reason !== "WRONG_TOKEN") throw error;
    }
    return this.send("TableService/Act", request);
  }

  async #resume() {
    const { updates, heads } = await this.receipt.resume();
    await this.signer.refresh();
    for (const head of heads) await this.checks.head(head);
    for (const update of updates) await this.#accept(update);
    this.#hasHead = heads.length > 0;
    if (this.receipt.hasLostAHistory) this.checks.faults.add(LOST);
  }

  async #watch(token, signal, heard) {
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
    try {
      if (last) await this.#checkIfBehind(last, token);
      for await (const { update, heartbeat, behind } of this.#responses(request, token, watching.signal)) {
        lastHeard = Date.now();
        heard();
        noteHostTime((update ?? heartbeat)?.time);
        if (!update) continue;
        if (this.seating) await this.receipt.keepUpdate(update); // before it is shown, so that the receipt misses nothing
        await this.#accept(update);
        this.#setBehind(Boolean(behind));
      }
    } finally {
      clearInterval(watchdog);
      cut();
    }
  }

  /** From a WebSocket, or from Connect where none gets through. */
  async *#responses(request, token, signal) {
    const socket = await Socket.open(this.tableId, signal);
    if (!socket) {
      const opened = ({ headers }) => noteHostTime(headers.get("date"), true);
      return yield* stream("TableService/Watch", request, token, signal, opened);
    }
    this.#socket = socket;
    noteHostTime(socket.openedAt, true);
    try {
      yield* socket.watch(request, token);
    } finally {
      this.#socket = undefined;
    }
  }

  /** A resumed stream says nothing until something happens, so this asks whether `last` is the newest. */
  async #checkIfBehind(last, token) {
    const { update } = await call("TableService/GetTable", { tableId: this.tableId }, token);
    this.#setBehind(update.hash !== last.hash);
  }

  #setBehind(behind) {
    if (behind && this.#behind) return;
    this.#behind = behind;
    if (behind) return this.#changed(); // the prompt is withdrawn, and with it the controls and any fuse
    this.connected = true;
    if (this.seating && !this.#hasHead && !this.update.over) this.#keepHead();
    this.#reveal();
    this.#changed();
  }

  async #accept(update) {
    const { prompt, hash, happenings = [], seq, table = this.table } = update;
    if (this.seating && update.table) {
      this.note();
      await this.signer.refresh();
    }
    await this.checks.update(update, this.signer.publicKey);
    if (prompt && prompt.id !== this.#asked.id) this.#asked = { id: prompt.id, hash };
    if (prompt?.askedHash && prompt.askedHash !== this.#asked.hash)
      this.checks.faults.add("The host has asked you to sign a move for another event.");
    this.story.push(...happenings.map((each) => ({ ...each, seq, table })));
    Object.assign(this, { table, update });
  }

  /** Has the host sign the log as it stands, so that it cannot later deny this seat's entropy or key. */
  async #keepHead() {
    this.#hasHead = true;
    try {
      const head = await this.#withToken((token) =>
        call("AuditService/SignHead", { tableId: this.tableId }, token),
      );
      await this.receipt.keepHead(head);
      await this.checks.head(head);
      this.#changed();
    } catch {
      this.#hasHead = false; // the next update tries again
    }
  }

  /** Reveals only once every seat is taken, or a later seat could choose its entropy to suit this one's. */
  async #reveal() {
    const { state, players } = this.table;
    const isFull =
      state === "TABLE_STATE_REVEALING" && players.every(({ presence }) => presence !== "PRESENCE_FREE");
    if (!isFull || !this.checks.isJoined || this.player.entropy || this.#revealing) return;
    this.#revealing = true;
    try {
      await this.send("TableService/RevealEntropy", { entropy: toBase64(fromHex(this.seating.entropy)) });
      this.note({ revealed: true });
    } catch (error) {
      const isLate = ["WRONG_STATE", "TABLE_ENDED"].includes(error.reason); // or another tab was first
      if (!isLate) this.refusal = error.message;
      this.#changed();
    }
    this.#revealing = false;
  }

  #startOver() {
    const { faults } = this.checks;
    this.checks = Object.assign(new Checks(this.tableId, this.seating), { faults: faults.add(LOST) });
    this.receipt?.beginAnotherHistory();
    this.#hasHead = false;
    Object.assign(this, { update: null, story: [] });
  }

  /** A token that ends while the seat keeps its holder, who is no player, was reissued. */
  #unseated(error) {
    const { seating } = savedTable(this.tableId);
    if (!this.seating || seating?.token !== this.seating.token) return error;
    const isReissued = !seating.playerId && this.player?.presence !== "PRESENCE_FREE";
    const replacedToken = isReissued ? seating.token : undefined;
    saveTable(this.tableId, { seating: { ...seating, token: "", replacedToken } });
    return error;
  }
}
