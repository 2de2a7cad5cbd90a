// Follows a table's seats through its events: their entropy, their keys and their signed moves.

import { fromHex, isSigned, moveStatement, sha256 } from "./fairness.mjs";
import { isSoundKey } from "./keys.mjs";
import { check, endsTable } from "./record.mjs";

const REMARKED = ["reissued", "rekeyed", "inspected", "extended"];

const owesEntropy = ({ entropyHash, entropy, isLeftOut }) => entropyHash && !entropy && !isLeftOut;

export class Table {
  /** Each seat's entropy from p1 on, once the game has started. */
  entropies = null;
  isOver = false;
  signedMoves = 0;
  /** The signed moves whose text as sent is not the `move`. It takes the rules to compare the two. */
  respelled = [];
  /** Each `{ kind, seq, seat }`, at the first event of that kind for that seat. */
  remarks = [];

  #created;
  #names;
  #seats = new Map(); // those that are taken
  #seqs = new Map(); // by hash
  #format = 1; // the highest so far

  constructor(created) {
    this.#created = created;
    this.#names = Array.from({ length: created.seats }, (_, place) => `p${place + 1}`);
    for (const name of this.#names.slice(created.seats - created.bots)) this.#seats.set(name, { isBot: true });
  }

  read(event) {
    const { seq, seat, action } = event;
    check(!this.isOver, seq, "it comes after the table's end");
    if (action.type === "joined") this.#join(event);
    else if (action.type === "filled") this.#fill();
    else if (action.type === "revealed") this.#reveal(event);
    else if (action.type === "entropy-left-out") this.#leaveOut(seq, this.#names);
    else if (action.type === "left") this.#leave(event);
    else if (action.type === "returned") this.#holder(event).hasLeft = false;
    else if (action.type === "removed") this.#remove(event);
    else if (action.type === "rekeyed") this.#holder(event).key = keyOf(event);
    else if (action.type === "reissued") this.#reissue(event);
    else if (action.type === "banned") this.#ban(event);
    else if (action.type === "moved") this.#move(event);
    if (REMARKED.includes(action.type)) this.#remark(action.type, seq, seat);
    if (event.isErased) this.#remark("erased", seq, seat);
    this.isOver ||= endsTable(event);
    this.#format = Math.max(this.#format, event.v);
    this.#seqs.set(event.hash, seq);
    this.#startIfReady(seq);
  }

  get #isFull() {
    return this.#seats.size === this.#names.length;
  }

  #holder({ seq, seat }) {
    check(this.#seats.has(seat), seq, "nobody has its seat");
    return this.#seats.get(seat);
  }

  #join(event) {
    const { seq, seat, action } = event;
    check(this.#names.includes(seat) && !this.#seats.has(seat), seq, "the seat is not free");
    this.#seats.set(seat, {
      playerId: action.player_id,
      entropyHash: action.entropy_hash,
      allowsMissingReveal: action.allow_missing_reveal,
      key: keyOf(event),
    });
  }

  #fill() {
    for (const name of this.#names) if (!this.#seats.has(name)) this.#seats.set(name, { isBot: true });
  }

  #remove({ seq, seat }) {
    check(!this.#isFull, seq, "a seat is freed after the table was full");
    this.#seats.delete(seat);
  }

  #reissue(event) {
    const { playerId, key } = this.#holder(event);
    check(!playerId && !key, event.seq, "a seat with a player or a key is given a new token");
  }

  #leave(event) {
    const holder = this.#holder(event);
    if (!this.#isFull) return this.#remove(event);
    holder.hasLeft = true;
    if ([...this.#seats.values()].every(({ isBot, hasLeft }) => isBot || hasLeft)) this.isOver = true;
    else if (owesEntropy(holder) && this.#format > 1) {
      if (this.#allowsMissingReveal) this.#leaveOut(event.seq, [event.seat]);
      else this.isOver = true;
    }
  }

  #ban({ seq, action }) {
    const [seat, holder] = [...this.#seats].find(([, { playerId }]) => playerId === action.player_id) ?? [];
    if (!holder) return;
    holder.wasBanned = true;
    this.#remark("banned", seq, seat);
    if (!holder.hasLeft) this.#leave({ seq, seat });
  }

  #reveal(event) {
    const [holder, entropy] = [this.#holder(event), fromHex(event.action.entropy)];
    check(this.#isFull, event.seq, "entropy is revealed before the table is full");
    const isPromised = owesEntropy(holder) && sha256(entropy).toString("hex") === holder.entropyHash;
    check(isPromised, event.seq, "it is not the entropy that is owed");
    holder.entropy = entropy;
  }

  get #allowsMissingReveal() {
    const senders = [...this.#seats.values()].filter(({ entropyHash }) => entropyHash);
    return !this.#created.strict_deal && senders.every(({ allowsMissingReveal }) => allowsMissingReveal);
  }

  #leaveOut(seq, names) {
    const isAllowed = this.#isFull && !this.entropies && this.#allowsMissingReveal;
    check(isAllowed, seq, "entropy is left out, which this table does not allow");
    for (const name of names.filter((each) => owesEntropy(this.#seats.get(each)))) {
      this.#seats.get(name).isLeftOut = true;
      this.#remark("entropy-left-out", seq, name);
    }
  }

  #startIfReady(seq) {
    if (!this.#isFull || [...this.#seats.values()].some(owesEntropy)) return;
    this.entropies ??= this.#names.map((name) => this.#seats.get(name).entropy ?? Buffer.alloc(0));
    for (const name of this.#names) {
      const { isBot, key } = this.#seats.get(name);
      if (!isBot && !key) this.#remark("unsigned", seq, name);
    }
  }

  #move(event) {
    const { seq, seat, cause, action } = event;
    const holder = this.#holder(event);
    check(this.entropies, seq, "a move comes before the deal");
    const isStandIn = cause === "bot" && !holder.isBot;
    const causes = holder.isBot ? ["bot"] : ["player", "clock"];
    const mayStandIn = this.#created.stand_in || holder.wasBanned;
    const isAllowed = isStandIn ? action.stand_in && mayStandIn : causes.includes(cause);
    check(isAllowed, seq, `the ${cause} cannot move for ${seat}`);
    if (isStandIn) this.#remark("stood-in", seq, seat);
    if (cause === "player") holder.hasLeft = false;
    if (cause === "player" && holder.key) this.#checkSignature(event, holder);
    else check(!action.signature, seq, "the move is signed, but is the host's or has no key");
    holder.lastMove = seq;
  }

  #checkSignature({ seq, seat, action }, { key, lastMove = 0 }) {
    const { move, sent = move, asked_hash: asked = "", signature = "" } = action;
    const statement = moveStatement(this.#created.table, seat, fromHex(asked), sent);
    check(isSigned(key, statement, fromHex(signature)), seq, `the move is not signed by the key of ${seat}`);
    // Or a signature could be used twice.
    check(this.#seqs.get(asked) >= lastMove, seq, "the move is signed for another prompt");
    this.signedMoves++;
    if (sent !== move) this.respelled.push({ seq, seat, sent, move });
  }

  #remark(kind, seq, seat) {
    const isKnown = this.remarks.some((each) => each.kind === kind && each.seat === seat);
    if (!isKnown) this.remarks.push({ kind, seq, seat });
  }
}

function keyOf({ seq, action }) {
  if (!("public_key" in action)) return undefined;
  const key = fromHex(action.public_key);
  check(isSoundKey(key), seq, "the seat's key is of small order or not canonical");
  return key;
}
