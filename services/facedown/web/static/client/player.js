// The player that this device is signed in as.

import { call } from "./api.js";
import { newId } from "./bytes.js";
import { host } from "./host.js";
import { forgetReceipts } from "./receipt.js";
import { forgetTable, savePlayer, savePreferences, saveTable, savedPlayer, savedTables } from "./storage.js";

/** `{ id, name, token }`, or undefined. */
export const currentPlayer = () => (savedPlayer().token ? savedPlayer() : undefined);

export const mustSignIn = () => !host.signIn.guests && !currentPlayer();

export class SignedOut extends Error {
  constructor() {
    super("This device has been signed out.");
  }
}

/** Calls with the player's token, beside any other `token`. Throws SignedOut if the player's has ended. */
export async function callAsPlayer(rpc, request, token) {
  const player = currentPlayer();
  if (!player) throw new SignedOut();
  try {
    return await call(rpc, request, token ? [token, player.token] : player.token);
  } catch (error) {
    if (error.reason !== "WRONG_TOKEN" || !(await hasEnded(player.token))) throw error;
    if (currentPlayer()?.token === player.token) dropPlayer();
    throw new SignedOut();
  }
}

const hasEnded = (token) =>
  call("PlayerService/GetPlayer", {}, token).then(
    () => false,
    ({ reason }) => reason === "WRONG_TOKEN",
  );

/** This device's player, under this name. If it has none, a new guest. */
export async function playerNamed(name) {
  if (mustSignIn()) throw new Error("This host has no guests. Sign in first.");
  if (!currentPlayer()) await createGuest(name);
  else if (currentPlayer().name !== name) await rename(name);
  return currentPlayer();
}

/** The request is stored before it is sent, so that a reload or a second tab gets the same guest. */
async function createGuest(name) {
  const creating = savedPlayer().creating ?? { name, requestId: newId() };
  savePlayer({ creating });
  try {
    const { player, token } = await call("PlayerService/CreatePlayer", creating);
    savePlayer({ id: player.id, token });
    adoptName(player);
  } catch (error) {
    if (!error.retryable) savePlayer({});
    throw error;
  }
}

export async function rename(name) {
  const { player } = await callAsPlayer("PlayerService/RenamePlayer", { name, requestId: newId() });
  adoptName(player);
}

/** The host's name for the player becomes the one that this device offers at tables. */
export function adoptName({ name }) {
  savePlayer({ ...savedPlayer(), name });
  savePreferences({ name });
}

/** `credential` has one of `recoveryCode`, `linkCode` and `jwt`. A `guestToken` links that guest to the JWT. */
export async function signIn(credential, guestToken) {
  const request = { ...credential, requestId: newId() };
  const { player, token } = await call("PlayerService/SignIn", request, guestToken);
  if (currentPlayer() && !guestToken) await signOut().catch(dropPlayer);
  savePlayer({ id: player.id, token });
  adoptName(player);
}

export async function signOut() {
  await callAsPlayer("PlayerService/SignOut", { requestId: newId() }).catch((error) => {
    if (!(error instanceof SignedOut) && error.reason !== "BANNED") throw error;
  });
  dropPlayer();
}

export async function deletePlayer() {
  const tables = tablesOf(currentPlayer());
  await callAsPlayer("PlayerService/DeletePlayer", {});
  dropPlayer();
  tables.forEach(({ id }) => forgetTable(id));
  await Promise.allSettled(tables.map(({ id }) => forgetReceipts(id)));
}

const tablesOf = (player) => savedTables().filter(({ playerId }) => player && playerId === player.id);

/** Forgets the player's tokens. Its seats' keys and receipts stay, for when it signs in here again. */
function dropPlayer() {
  for (const { id, seating } of tablesOf(currentPlayer()))
    saveTable(id, { joining: undefined, seating: seating && { ...seating, token: "" } });
  savePlayer({});
  savePreferences({ name: "" });
}

/** The token with which this browser reads a table's record and disputes, if it has one. */
export function recordToken({ playerId, seating }) {
  const player = currentPlayer();
  if (playerId) return player?.token;
  return seating?.token || seating?.replacedToken || player?.token;
}

/** The saved tables that are this device's player's, or nobody's. */
export const ownTables = () =>
  savedTables().filter(({ playerId }) => !playerId || playerId === currentPlayer()?.id);
