// A seat's receipt: what it sent and what it was shown, as JSON Lines for `facedown audit --receipt`.
// A line's key is [table, receipt, history, seq, request id]. So two tabs write one receipt, and a history
// that the host has lost or rewritten stays beside the one that replaced it.

import { fromHex, hexOf, toBase64 } from "./bytes.js";
import { publicKeyOf } from "./keys.js";

const LINES = "lines";
let opening;

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function inStore(mode, ask) {
  if (!opening) {
    const request = indexedDB.open("facedown-receipts", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(LINES, { keyPath: "key" });
    opening = settled(request);
  }
  const transaction = (await opening).transaction(LINES, mode);
  const request = ask(transaction.objectStore(LINES));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

const under = (...prefix) => IDBKeyRange.bound(prefix, [...prefix, []]);

export const forgetReceipts = (tableId) => inStore("readwrite", (store) => store.delete(under(tableId)));

export class Receipt {
  #tableId;
  #seating;
  #history = 0;
  #unstored = []; // lines that the browser would not store

  constructor(tableId, seating) {
    this.#tableId = tableId;
    this.#seating = seating;
  }

  /** The `updates` and signed `heads` that earlier visits got, to go on from. */
  async resume() {
    const stored = await this.#stored();
    this.#history = stored.at(-1)?.key[2] ?? 0;
    const lines = stored.filter(({ key }) => key[2] === this.#history).map(({ text }) => JSON.parse(text));
    const updates = lines.flatMap(({ update }) => update ?? []);
    const inBase64 = (hex) => toBase64(fromHex(hex));
    return {
      updates: updates.filter((update, index) => update.seq === index + 1),
      heads: lines
        .flatMap(({ head }) => head ?? [])
        .map(({ seq, hash, signature }) => ({ seq, hash: inBase64(hash), signature: inBase64(signature) })),
    };
  }

  get seat() {
    return this.#seating.seat;
  }

  get hasLostAHistory() {
    return this.#history > 0;
  }

  beginAnotherHistory() {
    this.#history++;
  }

  keepUpdate(update) {
    return this.#keep(update.seq, "", { update });
  }

  keepMove(seq, { requestId, promptId, text }) {
    return this.#keep(seq, requestId, { sent: { prompt_id: promptId, text } });
  }

  keepHead({ seq, hash, signature }) {
    return this.#keep(seq, "head", { head: { seq, hash: hexOf(hash), signature: hexOf(signature) } });
  }

  async lines() {
    const { seat, playerId, commitment, hostKey, entropy, privateKey } = this.#seating;
    const publicKey = await publicKeyOf(privateKey);
    const head = {
      format: "facedown-receipt",
      version: playerId || publicKey ? 2 : 1,
      table: this.#tableId,
      seat,
      commitment,
      host_key: hostKey,
      entropy,
      player_id: playerId,
      public_key: publicKey || undefined,
    };
    const kept = [...(await this.#stored()), ...this.#unstored];
    kept.sort(({ key: a }, { key: b }) => a[2] - b[2] || a[3] - b[3] || a[4].localeCompare(b[4]));
    return [JSON.stringify(head), ...kept.map(({ text }) => text)].map((line) => `${line}\n`);
  }

  #stored() {
    const mine = (store) => store.getAll(under(this.#tableId, this.#seating.receipt));
    return inStore("readonly", mine).catch(() => []);
  }

  async #keep(seq, requestId, content) {
    const key = [this.#tableId, this.#seating.receipt, this.#history, seq, requestId];
    const line = { key, text: JSON.stringify(content) };
    try {
      await inStore("readwrite", (store) => store.add(line));
    } catch (error) {
      if (error?.name !== "ConstraintError") this.#unstored.push(line); // else another tab has stored it
    }
  }
}
