// What this browser remembers. If it refuses to store anything, the memory lasts until the page is closed.

const TABLE = "facedown:table:";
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
 * What is saved of a table: `owner` (a token), `joining` (a join under way), and `seating`, which has
 * the seat, its token, its entropy, the pinned commitment and host key, and the id of its receipt.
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
  const all = ids.map((id) => ({ id, ...savedTable(id) })).filter((saved) => saved.seating || saved.owner);
  return all.sort((one, other) => other.since - one.since);
}

export const preferences = () => ({ name: "", passing: "delay", ...read("localStorage", PREFERENCES) });

export const savePreferences = (changes) =>
  write("localStorage", PREFERENCES, { ...preferences(), ...changes });

/** It is kept only while the tab is open. */
export const adminToken = () => read("sessionStorage", ADMIN) ?? "";

export const keepAdminToken = (token) => write("sessionStorage", ADMIN, token || null);
