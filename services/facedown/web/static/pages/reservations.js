// The seats that a table keeps for players.

import { call } from "../client/api.js";
import { millisUntil } from "../client/host.js";

const names = new Map(); // by player id
let timer;

/** The `id` and `name` of each player who has a seat kept now. It calls `changed` when it knows more. */
export function keptSeats({ reservedFor = [], reservedUntil }, changed) {
  const left = reservedUntil ? millisUntil(reservedUntil) : 0;
  clearTimeout(timer);
  if (!left) return [];
  timer = setTimeout(changed, left);
  for (const playerId of reservedFor.filter((id) => !names.has(id))) {
    names.set(playerId, "a player");
    const learn = ({ player }) => player.name && names.set(playerId, player.name) && changed();
    call("PlayerService/GetPlayer", { playerId }).then(learn, () => {});
  }
  return reservedFor.map((id) => ({ id, name: names.get(id) }));
}
