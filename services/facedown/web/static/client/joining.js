// Getting a seat.

import { call } from "./api.js";
import { fromHex, newId, randomBytes, sha256, toBase64, toHex } from "./bytes.js";
import { pinsOf } from "./fairness.js";
import { adminToken, saveTable, savedTable } from "./storage.js";

export async function createTable(request) {
  const made = await call("TableService/CreateTable", { requestId: newId(), ...request }, adminToken());
  saveTable(made.table.id, { game: made.table.game, owner: made.ownerToken });
  return made.table;
}

/** Pins the table's commitment and key, and only then draws this seat's entropy. */
export function join(table, name) {
  const fresh = { name, requestId: newId(), entropy: toHex(randomBytes(32)), ...pinsOf(table) };
  saveTable(table.id, { game: table.game, joining: savedTable(table.id).joining ?? fresh });
  return finishJoining(table.id);
}

/** The join is stored before it is sent, so a reload that loses the reply asks again and gets that seat. */
export async function finishJoining(tableId) {
  const { name, requestId, entropy, commitment, hostKey } = savedTable(tableId).joining;
  const entropyHash = toBase64(sha256(fromHex(entropy)));
  try {
    const request = { tableId, name, requestId, entropyHash, commitment: toBase64(fromHex(commitment)) };
    const { seat, token } = await call("TableService/JoinTable", request);
    const seating = { seat, token, entropy, commitment, hostKey, receipt: newId() };
    saveTable(tableId, { joining: undefined, seating });
  } catch (error) {
    if (!error.retryable) saveTable(tableId, { joining: undefined });
    throw error;
  }
}

/** Sits down with a token from another device, or from the table's owner. */
export async function sitWithToken(tableId, token) {
  const { table, seat } = await call("TableService/GetTable", { tableId }, token);
  if (!seat) throw new Error("That token belongs to no seat.");
  const before = savedTable(tableId).seating;
  const seating = before?.seat === seat ? before : { seat, entropy: "", ...pinsOf(table), receipt: newId() };
  saveTable(tableId, { game: table.game, seating: { ...seating, token } });
}

/** The table of the rematch, where this browser then has a seat if it had one before. */
export async function rematch(tableId, name) {
  const { owner, seating } = savedTable(tableId);
  const { table, ownerToken } = await call(
    "TableService/Rematch",
    { tableId },
    owner || seating?.token || adminToken(),
  );
  if (ownerToken) saveTable(table.id, { game: table.game, owner: ownerToken });
  if (seating?.token && !savedTable(table.id).seating) await join(table, name);
  return table;
}
