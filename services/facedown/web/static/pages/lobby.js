// The first page: start a game, or go to a table.

import { call, pause } from "../client/api.js";
import { gameTitle, host } from "../client/host.js";
import { forgetReceipts } from "../client/receipt.js";
import { forgetTable, savedTables, savePreferences, preferences } from "../client/storage.js";
import { card } from "../table/pieces.js";
import { displayOf } from "../table/scene.js";
import { confirmed, oneAtATime } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, field, link } from "../ui/widgets.js";
import { counted, listed, when } from "../ui/words.js";
import { bar } from "./frame.js";
import { openNewTable, startAgainstBots } from "./new-table.js";
import { recordPicker } from "./records.js";

const REFRESH_MILLIS = 4000;

export function nameField() {
  const oninput = ({ target }) => savePreferences({ name: target.value });
  const props = { name: "name", maxlength: 40, autocomplete: "nickname", placeholder: "Guest" };
  return field("Your name", h("input", { ...props, value: preferences().name, oninput }));
}

export const myName = () => preferences().name.trim() || "Guest";

export async function lobbyPage({ signal, show }) {
  const starting = oneAtATime();
  let open = h("p.empty", "Looking…");
  const draw = () =>
    show(
      bar("", link("Admin", "#/admin", ".button.quiet")),
      h(
        "main.lobby",
        h(
          ".welcome",
          h(
            "div",
            h("h1", "Pull up a chair."),
            h("p", "Bluffing games for an evening with friends, where every deal can be proved."),
          ),
          nameField(),
        ),
        h(
          ".games",
          host.games.map((game) => gameCard(game, starting)),
        ),
        h(".lists", h("section", h("h2", "Open tables"), open), myTables(draw)),
        h("section", h("h2", "Step through a game"), recordPicker()),
      ),
    );
  draw();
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
    `section.game.${game.name}`,
    { "aria-label": game.title },
    h(
      ".spread",
      { "aria-hidden": true },
      display.emblem.map((face) => card(display.face(face))),
    ),
    h("h2", game.title),
    h("p", game.summary),
    h("small", `${game.minSeats} to ${game.maxSeats} players`),
    h(
      ".row",
      button("Play against bots", () => starting(() => startAgainstBots(game, myName())), ".primary"),
      button("New table…", () => openNewTable(game, myName())),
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

function myTables(draw) {
  const row = ({ id, game, since, over }) => {
    const forget = () =>
      confirmed(
        "Forget this table",
        "This browser will lose its seat, its receipt and its right to the replay.",
        async () => {
          forgetTable(id);
          draw();
          await forgetReceipts(id);
        },
      );
    return h(
      "li",
      { key: id },
      h("div", h("b", gameTitle(game)), h("small", `${over ? "Ended · " : ""}${when(since)}`)),
      link(over ? "Open" : "Return", `#/table/${id}`),
      over && link("Replay", `#/replay/${id}`),
      button("Forget", forget, ".quiet"),
    );
  };
  const mine = savedTables();
  return mine.length > 0 && h("section", h("h2", "Your tables"), h("ul.rows", mine.map(row)));
}
