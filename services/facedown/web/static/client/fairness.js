// What a seat can check by itself. Each check gives its faults as sentences.

import { fromBase64, fromHex, hexOf, sha256, toHex } from "./bytes.js";

export const pinsOf = (table) => ({ commitment: hexOf(table.commitment), hostKey: hexOf(table.hostKey) });

const hashOf = (field) => toHex(sha256(fromBase64(field)));

/** `pinned` has the commitment and host key first seen and, for a player, its seat and entropy. */
export function tableFaults(table, pinned, over) {
  const shown = pinsOf(table);
  const dealt = ["TABLE_STATE_PLAYING", "TABLE_STATE_FINISHED"].includes(table.state);
  const mine = table.players.find(({ seat }) => seat === pinned.seat);
  const swapped = ({ entropy, entropyHash }) => entropyHash && hashOf(entropy) !== hexOf(entropyHash);
  return [
    shown.commitment !== pinned.commitment && "The host has changed its commitment.",
    shown.hostKey !== pinned.hostKey && "The host has changed its signing key.",
    over &&
      hashOf(table.secret) !== pinned.commitment &&
      "The host's secret is not the one that it committed to.",
    dealt &&
      pinned.entropy &&
      hexOf(mine?.entropy) !== pinned.entropy &&
      "Your entropy was left out of the shuffle.",
    dealt && table.players.some(swapped) && "A seat's entropy is not the one that it committed to.",
  ].filter(Boolean);
}

/** Null if this browser cannot check a signature, as none can on plain http. */
export async function signatureFaults(tableId, update, pinned) {
  if (!update.signature) return ["The host did not sign the end of the game."];
  let key;
  try {
    key = await crypto.subtle.importKey("raw", fromHex(pinned.hostKey), "Ed25519", false, ["verify"]);
  } catch {
    return null;
  }
  const statement = Uint8Array.from([
    ...new TextEncoder().encode(`facedown head\0${tableId}\0`),
    ...fromHex(update.seq.toString(16).padStart(8, "0")),
    ...fromBase64(update.hash),
  ]);
  const holds = await crypto.subtle.verify("Ed25519", key, fromBase64(update.signature), statement);
  return holds ? [] : [`The signature of event ${update.seq} is not the host's.`];
}
