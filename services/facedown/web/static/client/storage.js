// What this browser remembers. If it refuses to store anything, the memory lasts until the page is closed.

const TABLE = "facedown:table:";
const PREFERENCES = "facedown:preferences";
const PLAYER = "facedown:player";
const ADMIN = "facedown:admin";
const LOGIN = "facedown:login";

const unstored = new Map();

function read(area, key) {
  try {
    return unstored.get(key) ?? JSON.parse(window[area].getItem(key));
  } catch {
    return null;
  }
}

function write(area, key, value) {
  try {
    if (value === null) window[area].removeItem(key);
    else window[area].setItem(key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
  }
}

/**
 * What is saved of a table:
 * - `playerId`, if this browser came to it as that player, and else perhaps `owner`, a token;
 * - `joining`, a join under way;
 * - `hold`, while windows are not to be passed;
 * - `seating`, the ticket: the seat with its `playerId`, `token`, `entropy` and `privateKey`, what it
 *   `joinedWith`, the pinned `commitment` and `hostKey`, and the id of its `receipt`.
 */
export const savedTable = (tableId) => read("localStorage", TABLE + tableId) ?? {};

export function saveTable(tableId, changes) {
  write("localStorage", TABLE + tableId, { since: Date.now(), ...savedTable(tableId), ...changes });
}

export const forgetTable = (tableId) => write("localStorage", TABLE + tableId, null);

/** Newest first, each with its table's `id`. */
export function savedTables() {
  let keys;
  try {
    keys = Object.keys(localStorage);
  } catch {
    keys = [...unstored.keys()];
  }
  const ids = keys.filter((key) => key.startsWith(TABLE)).map((key) => key.slice(TABLE.length));
  const all = ids
    .map((id) => ({ id, ...savedTable(id) }))
    .filter((saved) => saved.seating || saved.owner || saved.playerId);
  return all.sort((one, other) => other.since - one.since);
}

export const preferences = () => ({
  name: "",
  passing: "delay",
  guardsClicks: true,
  guided: {},
  allowMissingReveal: true,
  bots: {},
  ...read("localStorage", PREFERENCES),
});

export const savePreferences = (changes) =>
  write("localStorage", PREFERENCES, { ...preferences(), ...changes });

/** It is kept only while the tab is open. */
export const adminToken = () => read("sessionStorage", ADMIN) ?? "";

export const keepAdminToken = (token) => write("sessionStorage", ADMIN, token || null);

/**
 * The player's `id`, `name` and `token`, and `notBefore`, when to offer a recovery code again;
 * or `creating`, a CreatePlayer under way.
 */
export const savedPlayer = () => read("localStorage", PLAYER) ?? {};

export const savePlayer = (player) => write("localStorage", PLAYER, player);

/** Calls `changed` when another tab signs in or out. */
export function watchPlayer(changed) {
  const idIn = (text) => JSON.parse(text)?.id;
  addEventListener("storage", ({ key, oldValue, newValue }) => {
    if (key === PLAYER && idIn(oldValue) !== idIn(newValue)) changed();
  });
}

/** A sign-in for which this tab has left for the provider. */
export const savedLogin = () => read("sessionStorage", LOGIN);

export const saveLogin = (login) => write("sessionStorage", LOGIN, login);
