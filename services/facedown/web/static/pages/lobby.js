// The first page: start a game, or go to a table.

import { host } from "../client/host.js";
import { currentPlayer, mustSignIn } from "../client/player.js";
import { poll } from "../client/polling.js";
import { card } from "../table/pieces.js";
import { displayOf } from "../table/scene.js";
import { oneAtATime } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, link } from "../ui/widgets.js";
import { botSelect, myName, nameField } from "./choices.js";
import { bar } from "./frame.js";
import { listings } from "./listed-tables.js";
import { MyTables } from "./my-tables.js";
import { openNewTable, startAgainstBots } from "./new-table.js";
import { recordPicker } from "./records.js";

const LISTED_MILLIS = 5000;
const MINE_MILLIS = 10_000; // each of one's tables costs the host a look

export function lobbyPage({ signal, show }) {
  const starting = oneAtATime();
  const fault = () => listed.find((each) => each.fault)?.fault;
  const draw = () =>
    show(
      bar(
        "",
        link(currentPlayer() ? "Your player" : "Sign in", "#/player", ".button.quiet"),
        link("Admin", "#/admin", ".button.quiet"),
      ),
      h(
        "main.lobby",
        h(
          ".welcome",
          h(
            "div",
            h("h1", "Pull up a chair."),
            h("p", "Bluffing games for an evening with friends, where every deal can be proved."),
          ),
          !mustSignIn() && nameField(),
        ),
        fault() && h("p.notice.bad.host-away", { role: "status" }, `${fault()} Trying again…`),
        mine.notices(),
        mine.list("live", "Your tables"),
        h(
          ".games",
          host.games.map((game) => gameCard(game, starting)),
        ),
        h(".row", link("Tournaments", "#/tournaments"), h("small", "Join one, or make your own.")),
        h(
          ".lists",
          listed.map((each) => each.draw()),
        ),
        currentPlayer() && h(".row", link("Your games and ratings", `#/player/${currentPlayer().id}`)),
        mine.list("earlier", "Your earlier tables"),
        h("section.stacked", h("h2", "Step through a game"), recordPicker()),
      ),
    );
  const [mine, listed] = [new MyTables(draw), listings(draw)];
  const refreshListed = async () => {
    for (const each of listed) await each.refresh();
  };
  draw();
  poll(() => mine.refresh(), MINE_MILLIS, signal);
  poll(refreshListed, LISTED_MILLIS, signal);
}

function gameCard(game, starting) {
  const display = displayOf(game.name);
  return h(
    `section.game.${display.theme}`,
    { "aria-label": game.title },
    h(
      ".spread",
      { "aria-hidden": true },
      display.emblem.map((face) => card(display.face(face))),
    ),
    h("h2", game.title),
    h("p", game.summary),
    h(
      "small",
      `${[...new Set([game.minSeats, game.maxSeats])].join(" to ")} players · `,
      link("Leaderboard", `#/leaderboard/${game.name}`, ".text"),
    ),
    h(
      ".row",
      mustSignIn()
        ? link("Sign in to play", "#/player", ".button.primary")
        : [
            button("Play against bots", () => starting(() => startAgainstBots(game, myName())), ".primary"),
            botSelect(game, { "aria-label": "Kind of bot" }),
            host.matchmaking && link("Find a game", `#/find/${game.name}`),
            button("New table…", () => openNewTable(game, myName())),
          ],
    ),
  );
}
