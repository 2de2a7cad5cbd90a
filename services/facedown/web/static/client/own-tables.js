// What the host says of this browser's tables, and of those that its player has on other devices.

import { call } from "./api.js";
import { seatOfPlayer } from "./joining.js";
import { callAsPlayer, currentPlayer, ownTables } from "./player.js";
import { saveTable, savedTable } from "./storage.js";

const MOST_ACQUAINTANCES = 12;

/** The ids of the player's live tables. Those that are new to this browser are saved. */
export async function liveTableIds() {
  const playerId = currentPlayer()?.id;
  if (!playerId) return [];
  const { seats = [], ownedTableIds = [] } = await callAsPlayer("PlayerService/ListSeats", {});
  // A table may be saved for another player, who was signed in here before.
  const isNew = (id) =>
    savedTable(id).playerId ? savedTable(id).playerId !== playerId : !savedTable(id).seating;
  for (const { tableId, game, joinTime } of seats.filter((seat) => isNew(seat.tableId)))
    saveTable(tableId, { game, playerId, since: Date.parse(joinTime) });
  for (const tableId of ownedTableIds.filter(isNew)) {
    const { table } = await call("TableService/GetTable", { tableId });
    saveTable(tableId, { game: table.game, playerId, since: Date.parse(table.createTime) });
  }
  return [...seats.map(({ tableId }) => tableId), ...ownedTableIds];
}

/**
 * A saved table as it is now: its `table` and `update`, and this browser's `seat` if it has one.
 * It saves the table's `company`, as player ids; and its `ending`, after which there is no need to look again.
 */
export async function lookAt({ id, playerId, seating }) {
  const get = (token) => call("TableService/GetTable", { tableId: id }, token);
  const save = (changes) => savedTable(id).game && saveTable(id, changes); // unless forgotten meanwhile
  try {
    const found = await get(!playerId && seating?.token).catch((error) => {
      if (error.reason !== "WRONG_TOKEN") throw error;
      return get();
    });
    const { table, update, seat = seatOfPlayer(table) } = found;
    const { places = [] } = table.outcome ?? {};
    const { place } = places.find((each) => each.seat === seat) ?? {};
    save({
      company: table.players.map((each) => each.playerId).filter(Boolean),
      hasPlayed: Boolean(playerId && seat && update.view),
      ending: update.over ? { state: table.state, place, of: places.length } : undefined,
    });
    return { table, update, seat };
  } catch (error) {
    if (error.reason !== "UNKNOWN_TABLE") throw error;
    save({ ending: { isGone: true } });
  }
}

/** The ids of the players whom this one has met at a table, the latest first. */
export function acquaintances() {
  const ids = new Set(ownTables().flatMap(({ company = [] }) => company));
  ids.delete(currentPlayer()?.id);
  return [...ids].slice(0, MOST_ACQUAINTANCES);
}
