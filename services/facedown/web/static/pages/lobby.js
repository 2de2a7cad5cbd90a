// The first page: start a game, or go to a table.

import { call, pause } from "../client/api.js";
import { gameTitle, host } from "../client/host.js";
import { currentPlayer, mustSignIn } from "../client/player.js";
import { card } from "../table/pieces.js";
import { displayOf } from "../table/scene.js";
import { attempt, oneAtATime } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, link } from "../ui/widgets.js";
import { counted, listed, when } from "../ui/words.js";
import { botSelect, myName, nameField } from "./choices.js";
import { bar } from "./frame.js";
import { MyTables } from "./my-tables.js";
import { openNewTable, startAgainstBots } from "./new-table.js";
import { recordPicker } from "./records.js";

const REFRESH_MILLIS = 4000;

export async function lobbyPage({ signal, show }) {
  const starting = oneAtATime();
  let open = h("p.empty", "Looking…");
  const draw = () =>
    show(
      bar(
        "",
        link(currentPlayer() ? "Your player" : "Sign in", "#/player", ".button.quiet"),
        link("Admin", "#/admin", ".button.quiet"),
      ),
      h(
        "main.lobby",
        mine.rulings(),
        h(
          ".welcome",
          h(
            "div",
            h("h1", "Pull up a chair."),
            h("p", "Bluffing games for an evening with friends, where every deal can be proved."),
          ),
          !mustSignIn() && nameField(),
        ),
        h(
          ".games",
          host.games.map((game) => gameCard(game, starting)),
        ),
        h(".row", link("Tournaments", "#/tournaments"), h("small", "Join one, or make your own.")),
        h(".lists", h("section", h("h2", "Open tables"), open), mine.list()),
        h("section", h("h2", "Step through a game"), recordPicker()),
      ),
    );
  const mine = new MyTables(draw);
  draw();
  const refreshMine = () => document.hidden || attempt(() => mine.refresh());
  document.addEventListener("visibilitychange", refreshMine, { signal });
  refreshMine();
  while (!signal.aborted) {
    open = await call("TableService/ListTables", {}).then(openTables, (error) =>
      h("p.notice.bad", error.message),
    );
    draw();
    await pause(REFRESH_MILLIS, signal);
  }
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
    h("small", `${[...new Set([game.minSeats, game.maxSeats])].join(" to ")} players`),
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

/** A line about a table, with `tools` at its end. */
export function tableRow(table, ...tools) {
  const people = table.players.filter(({ name, bot }) => name && !bot).map(({ name }) => name);
  const bots = table.players.filter(({ bot }) => bot).length;
  const free = table.players.filter(({ presence }) => presence === "PRESENCE_FREE").length;
  const company = listed([...people, ...(bots ? [counted(bots, "bot")] : [])]) || "Nobody yet";
  const about = h(
    "small",
    h("bdi", company),
    ` · ${free ? counted(free, "free seat") : "in play"} · ${when(table.createTime)}`,
  );
  return h(
    "li",
    { key: table.id, "data-table": table.id },
    h("div", h("b", gameTitle(table.game)), about),
    tools,
  );
}

function openTables({ tables }) {
  if (!tables)
    return h("p.empty", "No public table has a free seat. Start one, and send your friends its link.");
  return h(
    "ul.rows",
    tables.map((table) => tableRow(table, link("Go to the table", `#/table/${table.id}`))),
  );
}
