// What this browser remembers. If it refuses to store anything, the memory lasts until the page is closed.

const PLACE = "facedown:table:";
const PREFERENCES = "facedown:preferences";
const ADMIN = "facedown:admin";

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
 * This browser's place at a table: `owner` (a token), `joining` (a join under way), and `seating`, which has
 * the seat, its token, its entropy, the pinned commitment and host key, and the id of its receipt.
 */
export const placeAt = (tableId) => read("localStorage", PLACE + tableId) ?? {};

export function keepPlace(tableId, changes) {
  write("localStorage", PLACE + tableId, { since: Date.now(), ...placeAt(tableId), ...changes });
}

export const forgetPlace = (tableId) => write("localStorage", PLACE + tableId, null);

/** Newest first, each with its table's `id`. */
export function places() {
  let keys;
  try {
    keys = Object.keys(localStorage);
  } catch {
    keys = [...unstored.keys()];
  }
  const ids = keys.filter((key) => key.startsWith(PLACE)).map((key) => key.slice(PLACE.length));
  const all = ids.map((id) => ({ id, ...placeAt(id) })).filter((place) => place.seating || place.owner);
  return all.sort((one, other) => other.since - one.since);
}

export const preferences = () => ({ name: "", passing: "delay", ...read("localStorage", PREFERENCES) });

export const prefer = (changes) => write("localStorage", PREFERENCES, { ...preferences(), ...changes });

/** It is kept only while the tab is open. */
export const adminToken = () => read("sessionStorage", ADMIN) ?? "";

export const keepAdminToken = (token) => write("sessionStorage", ADMIN, token || null);
