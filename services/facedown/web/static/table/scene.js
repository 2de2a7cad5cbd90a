// One moment at a table as one viewer knows it: all that is needed to draw it, live or in a replay.

import { gameNamed } from "../client/host.js";
import { anyGame } from "../games/any-game.js";
import { cockroach } from "../games/cockroach.js";
import { cosmic } from "../games/cosmic.js";
import { h } from "../ui/dom.js";

const DISPLAYS = new Map(Object.entries({ cockroach, cosmic }));

/** How a game is drawn and worded. Every display has the same members. */
export const displayOf = (game) => DISPLAYS.get(game) ?? anyGame(gameNamed(game));

/** What to call a seat. Names need not be unique, so one that is shared gets its seat beside it. */
export function nameAt({ players }, seat) {
  const name = players.find((player) => player.seat === seat)?.name;
  if (!name) return `Seat ${seat.slice(1)}`;
  return players.filter((player) => player.name === name).length > 1 ? `${name} (${seat})` : name;
}

export const person = (name) => h("bdi.person", name);

/** A sentence with names for seats, and titles for the names of powers and Edicts. `named` draws a name. */
export function withNames(table, text, named = person) {
  const glossary = gameNamed(table.game)?.glossary ?? [];
  return text.split(/(\bp\d+\b|\b[a-z]+(?:-[a-z]+)*\b)/).map((part) => {
    if (/^p\d+$/.test(part)) return named(nameAt(table, part));
    return glossary.find(({ name }) => name === part)?.title ?? part;
  });
}

/** `me` is the viewer's seat. `open` maps seats to their own View messages, when all cards are up. */
export function sceneOf({ table, update, story, me, open = {}, isLive = false }) {
  const display = displayOf(table.game);
  const options = table.options[display.field];
  const glossary = (gameNamed(table.game)?.glossary ?? []).map((term) => ({
    ...term,
    rule: display.reworded(term, options),
  }));
  return {
    ...{ table, update, story, me, isLive, display, options, glossary },
    open: Object.fromEntries(Object.entries(open).map(([seat, view]) => [seat, display.read(view)])),
    view: update.view && display.read(update.view),
    waiting: update.waiting ?? [],
    name: (seat) => nameAt(table, seat),
    told: (text) => withNames(table, text),
    inWords: (text) => withNames(table, text, String).join(""),
    term: (name) => glossary.find((term) => term.name === name),
  };
}
