// Getting a seat.

import { call } from "./api.js";
import { fromHex, hexOf, newId, randomBytes, sha256, toBase64, toHex } from "./bytes.js";
import { pinsOf } from "./fairness.js";
import { hasEd25519, newPrivateKey, publicKeyOf } from "./keys.js";
import { SignedOut, callAsPlayer, currentPlayer, playerNamed } from "./player.js";
import { adminToken, preferences, saveTable, savedTable } from "./storage.js";

/** The seat that this device's player has at the table, if any. */
export const seatOfPlayer = (table) =>
  table.players.find(({ playerId }) => playerId && playerId === currentPlayer()?.id)?.seat;

export async function createTable(request, name) {
  const player = await playerNamed(name);
  const whole = { requestId: newId(), ...request };
  const { table } = await callAsPlayer("TableService/CreateTable", whole, adminToken());
  saveTable(table.id, { game: table.game, playerId: player.id });
  return table;
}

export async function join(table, name) {
  await playerNamed(name);
  await beginJoining(table);
}

/** Gets the token of the seat that this device's player has at the table. Returns whether it has one. */
export async function rejoin(tableId) {
  if (!currentPlayer()) return false;
  const { table } = await call("TableService/GetTable", { tableId });
  if (!seatOfPlayer(table)) return false;
  try {
    await beginJoining(table);
    return true;
  } catch (error) {
    if (error instanceof SignedOut) return false;
    throw error;
  }
}

/** Pins the table's commitment and key, and only then draws this seat's entropy. */
function beginJoining(table) {
  const fresh = {
    requestId: newId(),
    entropy: toHex(randomBytes(32)),
    privateKey: hasEd25519 ? newPrivateKey() : "",
    allowMissingReveal: preferences().allowMissingReveal,
    ...pinsOf(table),
  };
  const joining = savedTable(table.id).joining ?? fresh;
  saveTable(table.id, { game: table.game, playerId: currentPlayer().id, joining });
  return finishJoining(table.id);
}

/** The join is stored before it is sent, so a reload that loses the reply asks again and gets that seat. */
export async function finishJoining(tableId) {
  const { joining, playerId } = savedTable(tableId);
  const { name, requestId, entropy, privateKey, allowMissingReveal, commitment, hostKey } = joining;
  const [entropyHash, publicKey] = [toHex(sha256(fromHex(entropy))), await publicKeyOf(privateKey)];
  const bytes = Object.entries({ entropyHash, commitment, publicKey });
  const request = { tableId, name, requestId, allowMissingReveal };
  for (const [field, hex] of bytes) request[field] = toBase64(fromHex(hex));
  try {
    // A join with no player was stored by the first release's page.
    const { seat, token, table, rejoined } = await (playerId ? callAsPlayer : call)(
      "TableService/JoinTable",
      request,
    );
    const shown = table.players.find((player) => player.seat === seat);
    const isNew = !rejoined || hexOf(shown.entropyHash) === entropyHash;
    const joinedWith = { publicKey, allowMissingReveal };
    const seating = isNew
      ? { seat, playerId, entropy, privateKey, joinedWith, commitment, hostKey, receipt: entropyHash }
      : ticketFor(table, seat);
    saveTable(tableId, { joining: undefined, seating: { ...seating, token } });
  } catch (error) {
    if (!error.retryable) saveTable(tableId, { joining: undefined });
    throw error;
  }
}

/** What this browser has of a seat that was taken earlier; else what another device has `passedOn`, or the least. */
function ticketFor(table, seat, passedOn) {
  const { playerId } = table.players.find((player) => player.seat === seat);
  const before = savedTable(table.id).seating;
  if (before?.seat === seat && before.playerId === playerId) return before;
  return { seat, playerId, entropy: "", ...pinsOf(table), ...passedOn, receipt: newId() };
}

const LINKED = {
  token: "token",
  key: "privateKey",
  entropy: "entropy",
  commitment: "commitment",
  host: "hostKey",
};

/** The route that gives a seat, with its key and any owner's token, to another device. */
export function seatRoute(tableId, seating) {
  const pairs = Object.entries(LINKED).map(([name, field]) => [name, seating[field]]);
  pairs.push(["owner", savedTable(tableId).owner]);
  return `#/table/${tableId}?${new URLSearchParams(pairs.filter(([, value]) => value))}`;
}

/** Sits down with the query of a seat's route. A bare token, as from the table's owner, needs only `token`. */
export async function sitWith(tableId, query) {
  const pairs = Object.entries(LINKED).filter(([name]) => query.has(name));
  const { token, ...passedOn } = Object.fromEntries(pairs.map(([name, field]) => [field, query.get(name)]));
  if (!Object.values(passedOn).every((hex) => /^[0-9a-f]{64}$/.test(hex)))
    throw new Error("That link is cut short or garbled. Copy it again.");
  const { table, seat } = await call("TableService/GetTable", { tableId }, token);
  if (!seat || token.startsWith("fdp_")) throw new Error("That is not a seat's token.");
  const { seating: before, owner = query.get("owner") ?? undefined } = savedTable(tableId);
  const held = seatOfPlayer(table) ?? (before?.token && before.seat);
  if (held && held !== seat) throw new Error("This browser has another seat at that table.");
  const ticket = ticketFor(table, seat, passedOn);
  const seating = { ...ticket, token, privateKey: passedOn.privateKey ?? ticket.privateKey };
  const playerId = seatOfPlayer(table) && ticket.playerId;
  saveTable(tableId, { game: table.game, playerId, seating, owner });
}

/** The table of the rematch. `token` is a seat's or the owner's at the old table. */
export async function rematch(tableId, token) {
  const { table, ownerToken } = await call("TableService/Rematch", { tableId }, token);
  if (ownerToken && !table.ownerPlayerId) saveTable(table.id, { game: table.game, owner: ownerToken });
  return table;
}
