// Results and ratings, as every page shows them.

import { gameTitle } from "../client/host.js";
import { currentPlayer } from "../client/player.js";
import { adminToken } from "../client/storage.js";
import { oneAtATime } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, forScreenReaders, link } from "../ui/widgets.js";
import { when } from "../ui/words.js";

export const playerName = ({ name, deleted }) => name ?? (deleted ? "A deleted player" : "An unknown player");

export const playerLink = (player) => link(h("bdi", playerName(player)), `#/player/${player.id}`, ".text");

export const ratingText = ({ rating = 0, provisional }) => [
  String(rating),
  provisional && [
    h("span", { "aria-hidden": true, title: "Provisional" }, "?"),
    forScreenReaders(", provisional"),
  ],
];

export const changeText = (change) =>
  h(
    "b.change",
    { class: { up: change > 0, down: change < 0 } },
    `${change < 0 ? "−" : "+"}${Math.abs(change)}`,
  );

/** Makes the function that draws the button which fetches the next of these `Pages`. */
export function moreButton(pages, label, draw) {
  const once = oneAtATime();
  return () => pages.hasMore && button(label, () => once(() => pages.fetch().then(draw)), ".more");
}

/** `changeOf` gives what a result added to a rating, if that is known. */
export const resultList = (results, changeOf = () => undefined) =>
  h(
    "ul.rows.results",
    results.map((result) => resultRow(result, changeOf(result))),
  );

function resultRow({ tableId, game, seq, seats, outcome, rated, voided, endTime, openRecord }, change) {
  const scores = new Map(outcome.places.map(({ seat, score }) => [seat, score]));
  const finisher = ({ seat, player, bot, gone, place }) => {
    const notes = [scores.get(seat), gone ? "gone" : undefined].filter((note) => note !== undefined);
    return h(
      "span.finisher",
      h("span.place", String(place)),
      player ? playerLink(player) : h("i", bot ? `${bot} bot` : "anonymous"),
      notes.length > 0 && h("small", notes.join(", ")),
    );
  };
  const hasPlayed = seats.some(({ player }) => player && player.id === currentPlayer()?.id);
  return h(
    "li",
    { key: `${game} ${seq}`, class: { voided } },
    h(
      "div",
      h("b", gameTitle(game)),
      h("small", [rated ? "Rated" : "Unrated", when(endTime)].join(" · ")),
      h("p.finishers", [...seats].sort((one, other) => one.place - other.place).map(finisher)),
    ),
    voided ? h("b.change.down", "Void") : change !== undefined && changeText(change),
    tableId && (hasPlayed || openRecord || adminToken()) && link("Replay", `#/replay/${tableId}`),
  );
}
