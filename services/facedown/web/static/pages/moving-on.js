// What follows a table that a queue or a tournament made: the queue again, or the next round.

import { millisUntil } from "../client/host.js";
import { takeSeat, wasTakenTo, watchTournament } from "../client/matches.js";
import { saveTable, savedTable } from "../client/storage.js";
import { attempt } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { link } from "../ui/widgets.js";
import { searchAgain } from "./find.js";
import { hasEnded, progress } from "./standings.js";

const BEFORE_THE_DEAL = ["unfilled", "unrevealed"];
const FRESH_MILLIS = 120_000; // a table that closed longer ago starts no search

/** Call once the table has ended. It keeps `page.tournament`. */
export async function moveOn(page, signal) {
  const { table, tableId, seating, update, hasLeft } = page.session;
  const { search } = savedTable(tableId);
  if (!seating || hasLeft || signal.aborted) return;
  if (search && BEFORE_THE_DEAL.includes(table.closeReason)) {
    saveTable(tableId, { search: undefined });
    if (millisUntil(new Date(Date.parse(update.time) + FRESH_MILLIS).toISOString())) searchAgain(search);
  } else if (table.tournamentId) await attempt(() => followTournament(page, signal));
}

async function followTournament(page, signal) {
  for await (const message of watchTournament(page.session.table.tournamentId, signal)) {
    const { tableId, away } = message;
    if (!away) page.tournament = message;
    page.draw();
    if (tableId && !wasTakenTo(tableId) && tableId !== page.session.tableId)
      if ((await takeSeat(tableId)) && !signal.aborted) location.replace(`#/table/${tableId}`);
  }
}

export function tournamentNews({ tournament: latest }) {
  if (!latest?.own) return null;
  const { tournament, own } = latest;
  const hasMore = !hasEnded(tournament) && !own.withdrawn && tournament.round < tournament.rounds;
  const rank = !tournament.tablesPending && ` You are number ${own.rank}.`;
  return h(
    "p.notice.good",
    progress(tournament),
    ".",
    rank,
    hasMore && " This page takes you to your next table.",
  );
}

/** The first of an ended table's buttons, if a queue or a tournament made it. */
export function onwardLink({ tournamentId, reservedOnly, game }) {
  if (tournamentId) return link("Standings", `#/tournament/${tournamentId}`, ".button.action.primary");
  return reservedOnly && link("Find another game", `#/find/${game}`, ".button.action");
}
