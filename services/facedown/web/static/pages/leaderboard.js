// A game's rated players, and its latest results.

import { call } from "../client/api.js";
import { gameNamed, host } from "../client/host.js";
import { currentPlayer } from "../client/player.js";
import { Pages, listResults } from "../client/results.js";
import { h } from "../ui/dom.js";
import { field, select } from "../ui/widgets.js";
import { counted } from "../ui/words.js";
import { bar } from "./frame.js";
import { moreButton, playerLink, ratingText, resultList } from "./results.js";

const RESULTS = 10; // in a page

export async function leaderboardPage({ id, show }) {
  const game = gameNamed(id || host.games[0].name);
  if (!game) throw new Error("This host has no such game. Check the link.");
  document.title = `Leaderboard · ${game.title} · Facedown`;
  const request = { game: game.name };
  const entries = new Pages("entries", (pageToken) =>
    call("ClubService/GetLeaderboard", { ...request, pageToken }),
  );
  const results = new Pages("results", (pageToken) =>
    listResults({ ...request, pageSize: RESULTS, pageToken }),
  );
  const [{ players = 0 }, own] = await Promise.all([entries.fetch(), ownEntry(game.name), results.fetch()]);
  const [moreEntries, moreResults] = [
    moreButton(entries, "More players", draw),
    moreButton(results, "More games", draw),
  ];
  const games = host.games.map(({ name, title }) => [name, title]);
  const choose = (name) => (location.hash = `#/leaderboard/${name}`);

  function draw() {
    // Whoever has moved since an earlier page was fetched keeps its first row.
    const rows = entries.items.filter(once(({ player }) => player.id));
    const isOwnBelow = own && !rows.some(({ player }) => player.id === own.player.id);
    show(
      bar(""),
      h(
        "main.lobby",
        h(
          ".welcome",
          h("div", h("h1", "Leaderboard"), h("p", `${counted(players, "rated player")} of ${game.title}.`)),
          field("Game", select(games, game.name, choose)),
        ),
        h(
          ".lists",
          h(
            "section",
            { "aria-label": "Ratings" },
            h("h2", "Ratings"),
            rows.length
              ? ratingTable(isOwnBelow ? [...rows, own] : rows)
              : h("p.empty", "Nobody has played a rated game yet. Tick “Rated” when you open a table."),
            moreEntries(),
            rows.some(({ provisional }) => provisional) && h("small", "A rating with ? is provisional."),
          ),
          h(
            "section",
            { "aria-label": "Latest games" },
            h("h2", "Latest games"),
            results.items.length ? resultList(results.items) : h("p.empty", "No game has ended yet."),
            moreResults(),
          ),
        ),
      ),
    );
  }
  draw();
}

function once(keyOf) {
  const seen = new Set();
  return (item) => !seen.has(keyOf(item)) && seen.add(keyOf(item));
}

async function ownEntry(game) {
  if (!currentPlayer()) return undefined;
  const asking = call("ClubService/GetRatings", { playerId: currentPlayer().id });
  const { ratings = [] } = await asking.catch(() => ({}));
  return ratings.find((each) => each.game === game);
}

function ratingTable(entries) {
  const row = (entry) =>
    h(
      "tr",
      { key: entry.player.id, class: { own: entry.player.id === currentPlayer()?.id } },
      h("td", String(entry.rank)),
      h("th", { scope: "row" }, playerLink(entry.player)),
      h("td", ratingText(entry)),
      h("td", String(entry.games)),
    );
  const headings = ["Rank", "Player", "Rating", "Games"].map((name) => h("th", { scope: "col" }, name));
  return h("table.ranking", h("thead", h("tr", headings)), h("tbody", entries.map(row)));
}
