// A tournament in words, and its standings as a table.

import { gameTitle } from "../client/host.js";
import { clock } from "../table/pieces.js";
import { h } from "../ui/dom.js";
import { counted, range, when } from "../ui/words.js";

const ENDINGS = {
  completed: "Finished",
  "too-few-players": "Ended, with too few players",
  cancelled: "Cancelled",
  "not-started": "Never started",
};
const MARKS = { out: "–", playing: "playing", abandoned: "no result" };
const WITHDRAWALS = { left: "left", absent: "missed a table", removed: "removed", barred: "out" };

export const isOpen = ({ state }) => state === "TOURNAMENT_STATE_OPEN";

export const hasEnded = ({ state }) => state === "TOURNAMENT_STATE_ENDED";

export const titleOf = ({ title, game }) => title || `A tournament of ${gameTitle(game)}`;

export function stateOf(tournament) {
  const { startTime, endReason, round = 1, rounds } = tournament;
  if (hasEnded(tournament)) return ENDINGS[endReason] ?? "Ended";
  if (isOpen(tournament)) return startTime ? `Starts ${when(startTime)}` : "Starts at the organiser's word";
  return `Round ${round} of ${rounds}`;
}

/** Like `stateOf`, with what is being waited for. */
export function progress(tournament) {
  const { nextRoundTime, startTime, tablesPending, round = 0, rounds } = tournament;
  if (nextRoundTime) return [`Round ${round + 1} of ${rounds} is drawn in `, clock(nextRoundTime)];
  if (isOpen(tournament) && startTime) return [`${stateOf(tournament)}, in `, clock(startTime)];
  return stateOf(tournament) + (tablesPending ? `: ${counted(tablesPending, "result")} to come` : "");
}

const figure = (points = 0) => String(Number(points.toFixed(2)));

export const nameOf = ({ name, deleted }) => (deleted ? "A deleted player" : name);

/** `tool` gives what follows a player's name. */
export function standingsTable({ round = 0 }, standings, ownId, tool) {
  const rounds = range(1, round).map((number) => h("th", { scope: "col" }, `Round ${number}`));
  const head = ["Rank", "Player", "Points", "Opponents"].map((label) => h("th", { scope: "col" }, label));
  const row = (standing) => {
    const { player, rank, points, opponentsPoints, withdrawn, scores = [] } = standing;
    const note = withdrawn && !player.deleted && h("small", ` ${WITHDRAWALS[withdrawn] ?? withdrawn}`);
    return h(
      "tr",
      { key: player.id, class: { own: player.id === ownId, out: withdrawn } },
      h("td", rank),
      h("th", { scope: "row" }, h("bdi", nameOf(player)), note, tool(standing)),
      h("td", h("b", figure(points))),
      h("td", figure(opponentsPoints)),
      scores.map((score) => h("td", scoreOf(score))),
    );
  };
  return h(
    ".cup-standings",
    { role: "region", "aria-label": "Standings", tabindex: 0 },
    h("table", h("thead", h("tr", head, rounds)), h("tbody", standings.map(row))),
  );
}

function scoreOf({ kind, points, tableId }) {
  const text = kind === "played" ? figure(points) : (MARKS[kind] ?? kind);
  return tableId ? h("a.text", { href: `#/table/${tableId}` }, text) : text;
}
