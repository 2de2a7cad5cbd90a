// Waiting in a queue, following a tournament, and taking the seat that either gives.

import { backoff, call, pause, stream } from "./api.js";
import { host, noteHostTime } from "./host.js";
import { join } from "./joining.js";
import { currentPlayer } from "./player.js";
import { saveTable, savedTable } from "./storage.js";

/**
 * The messages of a stream that needs no resuming, until it ends or `signal` fires.
 * It is opened again if it breaks or falls silent, and gives `{ away: true }` meanwhile.
 */
async function* lasting(rpc, request, signal) {
  for (let failures = 0; !signal.aborted; await pause(backoff(failures++), signal)) {
    const listening = new AbortController();
    const cut = () => listening.abort();
    const expectMore = () => setTimeout(cut, host.heartbeatSeconds * 2000 + 5000);
    const noteTime = ({ headers }) => noteHostTime(headers.get("date"));
    let silence = expectMore();
    signal.addEventListener("abort", cut, { signal: listening.signal });
    try {
      for await (const message of stream(rpc, request, currentPlayer()?.token, listening.signal, noteTime)) {
        clearTimeout(silence);
        [silence, failures] = [expectMore(), 0];
        if (!message.heartbeat) yield message;
      }
      return;
    } catch (error) {
      if (!error.retryable) throw error;
      if (!signal.aborted) yield { away: true };
    } finally {
      clearTimeout(silence);
      cut();
    }
  }
}

export const matchmake = (request, signal) => lasting("ClubService/Matchmake", request, signal);

export const watchTournament = (tournamentId, signal) =>
  lasting("ClubService/WatchTournament", { tournamentId }, signal);

/** Whether this browser has been taken to the table before. It is not taken there unasked a second time. */
export const wasTakenTo = (tableId) => Boolean(savedTable(tableId).wasTaken);

/** Takes the seat that is kept for the player. Returns false if the table has closed meanwhile. */
export async function takeSeat(tableId, notes = {}) {
  const { table } = await call("TableService/GetTable", { tableId });
  try {
    if (!savedTable(tableId).seating?.token) await join(table, currentPlayer().name);
  } catch (error) {
    if (error.reason !== "TABLE_ENDED") throw error;
    return false;
  }
  saveTable(tableId, { wasTaken: true, ...notes });
  return true;
}
