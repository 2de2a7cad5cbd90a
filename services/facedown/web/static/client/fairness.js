// What a viewer can check by itself, from a table's updates. docs/browser.md lists the checks.

import { fromBase64, fromHex, hexOf, joined, sha256, toHex, u32 } from "./bytes.js";
import { isSoundKey } from "./curve.js";
import { isTrueDeal, knowsDeal } from "./deals.js";
import { hasEd25519, verify } from "./keys.js";

export const pinsOf = (table) => ({ commitment: hexOf(table.commitment), hostKey: hexOf(table.hostKey) });

const hashOf = (bytes) => toHex(sha256(bytes));

const isFree = ({ presence }) => presence === "PRESENCE_FREE";

const isDealt = ({ state }) => ["TABLE_STATE_PLAYING", "TABLE_STATE_FINISHED"].includes(state);

/** Give it every update, from the first. */
export class Checks {
  /** Sentences that say what no honest host does. */
  faults = new Set();
  /** Sentences that say what an honest host may do, but which weakens this seat's proof. */
  cautions = new Set();
  /** Which of "secret", "entropy", "deal" and "signature" have been checked to the table's end. */
  done = new Set();
  /** The seat is the one that this ticket joined: false until it shows, and again if it is given up. */
  isJoined = false;

  #tableId;
  #ticket;
  #pins;
  #before; // the table as it was last shown
  #wasJoined = false;
  #firstView;
  #hashes = []; // of the updates, by seq
  #heads = []; // signed on request, and yet to be compared with their updates

  /** `ticket` is a saved `seating`; a spectator has none, and pins what it is first shown. */
  constructor(tableId, ticket = {}) {
    this.#tableId = tableId;
    this.#ticket = ticket;
    this.#pins = ticket.commitment && ticket;
  }

  /** `ownKey` is the public key that this device signs with, or "". */
  async update(update, ownKey) {
    const { seq, table, view, over } = update;
    this.#expect(seq === (this.#hashes.length || 1), "The host has skipped or repeated an event.");
    this.#hashes[seq] = update.hash;
    this.#firstView ??= view;
    if (table) {
      this.#checkPins(table);
      this.#checkSeats(table, update);
      if (this.#ticket.entropy) this.#checkJoin(table);
      if (isDealt(table)) this.#checkEntropy(table);
      this.#noteRekeying(table, update, ownKey);
      this.#before = table;
    }
    this.#compareHeads();
    if (update.signature || over) await this.#checkSignature(update);
    if (over) this.#checkEnding(this.#before);
  }

  /** A head that was signed on request. It may be ahead of the updates. */
  async head(head) {
    await this.#checkSignature(head);
    this.#heads.push(head);
    this.#compareHeads();
  }

  #expect(holds, fault) {
    if (!holds) this.faults.add(fault);
    return holds;
  }

  #mine({ players }) {
    return players.find(({ seat }) => seat === this.#ticket.seat);
  }

  #checkPins(table) {
    const shown = pinsOf(table);
    this.#pins ??= shown;
    this.#expect(shown.commitment === this.#pins.commitment, "The host has changed its commitment.");
    this.#expect(shown.hostKey === this.#pins.hostKey, "The host has changed its signing key.");
    if (!this.#before) this.#expect(isSoundKey(this.#pins.hostKey), "Anyone can sign under the host's key.");
  }

  /** Once the table is full, each seat is bound to its entropy; and a key changes only in public. */
  #checkSeats(table, { happenings = [] }) {
    const earlier = this.#before?.players ?? [];
    const wasFull = earlier.length > 0 && !earlier.some(isFree);
    table.players.forEach((now, at) => {
      const then = earlier[at];
      if (wasFull) {
        const isSame =
          then?.entropyHash === now.entropyHash && (!then.entropy || then.entropy === now.entropy);
        this.#expect(isSame && !isFree(now), "A seat or its entropy has changed since the table was full.");
      }
      if (now.publicKey === then?.publicKey || isFree(now)) return;
      const isTold = happenings.some(({ kind, seat }) => kind === "rekeyed" && seat === now.seat);
      this.#expect(!then || isFree(then) || isTold, `The host has swapped the key of ${now.seat}.`);
      if (now.publicKey)
        this.#expect(isSoundKey(hexOf(now.publicKey)), `Anyone can sign under the key of ${now.seat}.`);
    });
  }

  /** The table must show the join as this ticket sent it. Earlier updates may show another in the seat. */
  #checkJoin(table) {
    const { entropy, joinedWith } = this.#ticket;
    const mine = this.#mine(table);
    const isShown = hexOf(mine?.entropyHash) === hashOf(fromHex(entropy));
    const isOpen = table.state === "TABLE_STATE_OPEN";
    if (isShown && !this.#wasJoined) {
      this.isJoined = this.#wasJoined = true;
      if (!joinedWith) return;
      this.#expect(hexOf(mine.publicKey) === joinedWith.publicKey, "The host has swapped your key.");
      this.#expect(
        joinedWith.allowMissingReveal || !mine.allowMissingReveal,
        "The host says that you allow a missing reveal, and you did not.",
      );
    } else if (this.isJoined && isOpen && isFree(mine)) {
      this.isJoined = false;
      this.cautions.add(
        "Your seat was given up, so the entropy that this device drew is not in the shuffle.",
      );
    } else if (this.isJoined || (!this.#wasJoined && !isOpen)) {
      this.#expect(isShown, "The host has swapped your entropy for other bytes.");
    }
  }

  #checkEntropy(table) {
    const promising = table.players.filter(({ entropyHash }) => entropyHash);
    for (const { seat, entropy, entropyHash, entropyLeftOut } of table.players) {
      const due = entropyLeftOut ? "" : hexOf(entropyHash);
      const given = entropy ? hashOf(fromBase64(entropy)) : "";
      const whose = seat === this.#ticket.seat ? "your entropy" : `the entropy of ${seat}`;
      this.#expect(given === due, `The shuffle does not have ${whose} as it was committed to.`);
    }
    if (!promising.some(({ entropyLeftOut }) => entropyLeftOut)) return;
    this.#expect(
      !table.strictDeal && !this.#before?.strictDeal && promising.every((each) => each.allowMissingReveal),
      "The host has dealt without a seat's entropy, which this table does not allow.",
    );
    if (!this.#mine(table)?.entropyLeftOut) return;
    if (
      this.#expect(!this.#ticket.revealed, "The host took your entropy, and then left it out of the shuffle.")
    )
      this.cautions.add(
        "Your entropy was left out of the shuffle, as not sent in time. So you cannot be sure that the host did not choose this deal.",
      );
  }

  #noteRekeying(table, { seq, happenings = [] }, ownKey) {
    const isRekeyed = happenings.some(({ kind, seat }) => kind === "rekeyed" && seat === this.#ticket.seat);
    if (isRekeyed && hexOf(this.#mine(table).publicKey) !== ownKey)
      this.cautions.add(
        `Your seat's key was replaced at event ${seq}, and not by this device. If you did not move on another, someone else can play your seat.`,
      );
  }

  #compareHeads() {
    for (const { seq, hash } of this.#heads.filter(({ seq }) => seq in this.#hashes))
      this.#expect(this.#hashes[seq] === hash, `The host has signed another event ${seq} than it showed.`);
  }

  async #checkSignature({ seq, hash, signature, over }) {
    if (!this.#expect(signature, `The host did not sign event ${seq}.`) || !hasEd25519) return;
    const statement = joined(`facedown head\0${this.#tableId}\0`, u32(seq), fromBase64(hash));
    const holds = await verify(this.#pins.hostKey, fromBase64(signature), statement).catch(() => false);
    if (this.#expect(holds, `The signature of event ${seq} is not the host's.`) && over)
      this.done.add("signature");
  }

  #checkEnding(table) {
    const isWhole = this.#heads.every(({ seq }) => seq in this.#hashes);
    this.#expect(isWhole, "The host has signed an event that comes after the table's end.");
    const isCommitted = hashOf(fromBase64(table.secret)) === this.#pins.commitment;
    if (!this.#expect(isCommitted, "The host's secret is not the one that it committed to.")) return;
    this.done.add("secret");
    if (!this.#firstView) return;
    this.#checkEntropy(table);
    if (!this.#mine(table)) return;
    if (this.isJoined && hexOf(this.#mine(table).entropy) === this.#ticket.entropy) this.done.add("entropy");
    if (!knowsDeal(table.game)) return;
    const isTrue = isTrueDeal(table, this.#ticket.seat, this.#firstView);
    if (this.#expect(isTrue, "Your first cards do not follow from the secret and the entropy."))
      this.done.add("deal");
  }
}
