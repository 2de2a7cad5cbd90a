// What anyone may see of a player: its ratings over time, and its games.

import { call } from "../client/api.js";
import { gameTitle } from "../client/host.js";
import { currentPlayer } from "../client/player.js";
import { Pages, listResults, ratingHistory } from "../client/results.js";
import { h } from "../ui/dom.js";
import { link } from "../ui/widgets.js";
import { counted, when } from "../ui/words.js";
import { bar } from "./frame.js";
import { ratingChart } from "./rating-chart.js";
import { moreButton, playerName, ratingText, resultList } from "./results.js";

const [RESULTS, POINTS] = [20, 1000]; // in a page, and in a chart

export async function historyPage({ id: playerId, show }) {
  const { player, ratings = [] } = await call("ClubService/GetRatings", { playerId });
  const results = new Pages("results", (pageToken) =>
    listResults({ playerId, pageSize: RESULTS, pageToken }),
  );
  const asking = ratings.map(async ({ game }) => [game, await ratingHistory(playerId, game, POINTS)]);
  const [histories] = await Promise.all([Promise.all(asking).then((all) => new Map(all)), results.fetch()]);
  const changeOf = ({ game, seq }) => histories.get(game)?.find(({ resultSeq }) => resultSeq === seq)?.change;
  const more = moreButton(results, "More games", draw);
  document.title = `${playerName(player)} · Facedown`;

  function draw() {
    show(
      bar("", playerId === currentPlayer()?.id && link("Your player", "#/player", ".button.quiet")),
      h(
        "main.lobby",
        h(
          ".welcome",
          h(
            "div",
            h("h1", h("bdi", playerName(player))),
            h("small", `Player ${player.id}`, player.createTime && `, since ${when(player.createTime)}`),
          ),
        ),
        h(
          ".lists",
          h(
            "section",
            { "aria-label": "Ratings" },
            h("h2", "Ratings"),
            ratings.map((entry) => ratingCard(entry, histories.get(entry.game))),
            !ratings.length && h("p.empty", "No rated game yet."),
          ),
          h(
            "section",
            { "aria-label": "Games" },
            h("h2", "Games"),
            results.items.length
              ? resultList(results.items, changeOf)
              : h("p.empty", "None yet. A game comes here a few seconds after its end."),
            more(),
          ),
        ),
      ),
    );
  }
  draw();
}

const ratingCard = (entry, points) =>
  h(
    ".rating",
    h("h3", gameTitle(entry.game), h("span", ratingText(entry))),
    h(
      "small",
      link(`Rank ${entry.rank}`, `#/leaderboard/${entry.game}`, ".text"),
      ` · ${counted(entry.games, "rated game")}`,
      entry.provisional && " · provisional",
    ),
    points.length > 0 && ratingChart(points),
  );
