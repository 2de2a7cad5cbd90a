// Whose chat this browser hides. The host sends every line, since a receipt has to hold them all.

import { newId } from "./bytes.js";
import { callAsPlayer, currentPlayer } from "./player.js";

const RPCS = { muted: "ModerationService/SetMuted", blocked: "ModerationService/SetBlocked" };

/** `how` is "muted" or "blocked". */
export const setIgnored = (how, playerId, isOn) =>
  callAsPlayer(RPCS[how], { playerId, [how]: isOn, requestId: newId() });

/** A person is one of a table's `players`. */
class Ignoring {
  #ids = { muted: new Set(), blocked: new Set() };
  #seats = new Set(); // muted at this table alone, since they or this browser have no player
  #tableId;

  /** If the lists cannot be had, the table opens without them. */
  async load(tableId) {
    if (tableId !== this.#tableId) [this.#tableId, this.#seats] = [tableId, new Set()];
    const lists = await callAsPlayer("ModerationService/ListIgnored", { idsOnly: true }).catch(() => ({}));
    for (const how of Object.keys(RPCS)) this.#ids[how] = new Set(lists[how]?.map(({ id }) => id));
  }

  isMuted = ({ seat, playerId }) => this.#seats.has(seat) || this.#ids.muted.has(playerId);

  isBlocked = ({ playerId }) => this.#ids.blocked.has(playerId);

  async set(how, { seat, playerId }, isOn) {
    const isKept = playerId && currentPlayer();
    if (isKept) await setIgnored(how, playerId, isOn);
    const [set, member] = isKept ? [this.#ids[how], playerId] : [this.#seats, seat];
    if (isOn) set.add(member);
    else set.delete(member);
  }

  /** The story without their chat. */
  heard(story) {
    const isIgnored = (person) => person && (this.isMuted(person) || this.isBlocked(person));
    return story.filter(
      ({ kind, seat, table }) =>
        kind !== "chat" || !isIgnored(table.players.find((each) => each.seat === seat)),
    );
  }
}

export const ignoring = new Ignoring();
