// The fields that choose a game, its seats and a preset, for a search or a tournament.

import { gameNamed, host } from "../client/host.js";
import { displayOf } from "../table/scene.js";
import { field, select } from "../ui/widgets.js";
import { capital, range } from "../ui/words.js";

/** They change `game`, `seats` and `preset` of the request, and then call `draw`. */
export function gameFields(request, seatsLabel, draw) {
  const { minSeats, maxSeats, presets = [] } = gameNamed(request.game);
  const change = (changes) => draw(Object.assign(request, changes));
  const games = host.games.map(({ name, title }) => [name, title]);
  const counts = range(minSeats, maxSeats).map((count) => [count, String(count)]);
  const rules = [["", "Standard"], ...presets.map(({ name }) => [name, capital(name)])];
  return [
    field(
      "Game",
      select(games, request.game, (game) => change({ game, seats: displayOf(game).seats, preset: "" })),
    ),
    field(
      seatsLabel,
      select(counts, request.seats, (seats) => change({ seats })),
    ),
    field(
      "Rules",
      select(rules, request.preset, (preset) => change({ preset })),
      presets.find(({ name }) => name === request.preset)?.description,
    ),
  ];
}
