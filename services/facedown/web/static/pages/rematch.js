// The rematch of a table that has ended: hearing of it, and going to it.

import { backoff, pause, stream } from "../client/api.js";
import { join, rematch, seatOfPlayer } from "../client/joining.js";
import { currentPlayer } from "../client/player.js";
import { h } from "../ui/dom.js";
import { button } from "../ui/widgets.js";
import { listed } from "../ui/words.js";
import { myName } from "./choices.js";

const tokenOf = (session) => session.owner ?? session.seating?.token;

/** Keeps `page.rematch`. A hidden tab does not listen, since a browser has only six connections to a host. */
export async function watchRematch(page, signal) {
  const { session } = page;
  for (let failures = 0; tokenOf(session) && !signal.aborted; await pause(backoff(failures++), signal)) {
    if (document.hidden) continue;
    const listening = new AbortController();
    const stop = () => listening.abort();
    signal.addEventListener("abort", stop, { signal: listening.signal });
    document.addEventListener("visibilitychange", stop, { signal: listening.signal });
    try {
      const request = { tableId: session.tableId };
      for await (const { table } of stream(
        "TableService/WatchRematch",
        request,
        tokenOf(session),
        listening.signal,
      )) {
        if (!table) continue;
        page.rematch = ["TABLE_STATE_FINISHED", "TABLE_STATE_CLOSED"].includes(table.state)
          ? undefined
          : table;
        page.draw();
      }
    } catch (error) {
      if (!error.retryable && error.reason !== "RATE_LIMITED") return;
    } finally {
      stop();
    }
  }
}

export function rematchNews({ rematch: table }) {
  if (!table) return null;
  const names = table.players.filter(({ name, bot }) => name && !bot).map(({ name }) => name);
  const isKept = table.reservedFor?.includes(currentPlayer()?.id);
  return h(
    "p.notice.good",
    { role: "status" },
    names.length
      ? [h("bdi", listed(names)), ` ${names.length > 1 ? "are" : "is"} at a rematch.`]
      : "A rematch is open.",
    isKept && " Your seat is kept.",
  );
}

export function rematchButton({ session, once, rematch: known }) {
  const go = () =>
    once(async () => {
      const table = await rematch(session.tableId, tokenOf(session));
      // A seat that came by a link is kept for its player, so this device has to sign in first.
      const { playerId = currentPlayer()?.id } = session.seating ?? {};
      try {
        if (session.seating && playerId === currentPlayer()?.id && !seatOfPlayer(table))
          await join(table, myName());
      } finally {
        location.hash = `#/table/${table.id}`;
      }
    });
  const title = "Everyone who asks for a rematch meets at the same new table.";
  return tokenOf(session) && button(known ? "Join the rematch" : "Rematch", go, ".action.primary", { title });
}
