// What a rated game that has ended did to this device's player's rating.

import { pause } from "../client/api.js";
import { currentPlayer } from "../client/player.js";
import { ratingHistory } from "../client/results.js";
import { h } from "../ui/dom.js";
import { link } from "../ui/widgets.js";
import { changeText } from "./results.js";

const [LOOKS, LOOK_MILLIS, RECENT] = [15, 2000, 50];

/** Sets `page.ratingPoint` once the jobs have audited and rated the game. */
export async function watchRating(page, signal) {
  const { table, update } = page.session;
  const id = currentPlayer()?.id;
  if (!table.rated || !update.view || !table.players.some(({ playerId }) => id && playerId === id)) return;
  for (let looks = 0; looks < LOOKS && !page.ratingPoint && !signal.aborted; looks++) {
    await pause(looks && LOOK_MILLIS, signal);
    const points = await ratingHistory(id, table.game, RECENT).catch(() => []);
    page.ratingPoint = points.find(({ endTime }) => endTime === update.time);
  }
  page.draw();
}

export const ratingNews = ({ ratingPoint: point }) =>
  point &&
  currentPlayer() &&
  h(
    "p.notice",
    { role: "status" },
    `Your rating after this game: ${point.rating} (`,
    changeText(point.change),
    "). ",
    link("Your games", `#/player/${currentPlayer().id}`, ".text"),
  );
