// Signs a seat's moves with this device's key, and makes that the seat's key when it has to.

import { fromBase64, fromHex, hexOf, joined, toBase64 } from "./bytes.js";
import { hasEd25519, newPrivateKey, publicKeyOf, sign } from "./keys.js";

export class Signer {
  /** The public key that this device signs with, or "". */
  publicKey = "";

  #session;
  #privateKey;

  constructor(session) {
    this.#session = session;
  }

  /** Takes up the ticket's key, which another tab may have made. */
  async refresh() {
    const { privateKey } = this.#session.seating ?? {};
    if (privateKey !== this.#privateKey) this.publicKey = await publicKeyOf(privateKey);
    this.#privateKey = privateKey;
  }

  /** The seat has a key that this device cannot sign with, so a move from here would replace it. */
  get isLockedOut() {
    const shown = hexOf(this.#session.player?.publicKey);
    return shown !== "" && shown !== this.publicKey;
  }

  /** Returns whether it changed the seat's key. A seat with no player and no key is left so, for any client. */
  async takeOver() {
    const session = this.#session;
    const { publicKey: shown, playerId } = session.player;
    if (!shown && !playerId) return false;
    if (hasEd25519 && !session.seating.privateKey) session.note({ privateKey: newPrivateKey() });
    await this.refresh();
    if (hexOf(shown) === this.publicKey) return false;
    await session.send("TableService/SetKey", { publicKey: toBase64(fromHex(this.publicKey)) });
    return true;
  }

  /** The signature of a move, in base64. `askedHash` is the hash of the update that first had its prompt. */
  async signature(askedHash, text) {
    const { tableId, seating } = this.#session;
    const message = joined(`facedown move\0${tableId}\0${seating.seat}\0`, fromBase64(askedHash), text);
    return toBase64(await sign(this.#privateKey, message));
  }
}
