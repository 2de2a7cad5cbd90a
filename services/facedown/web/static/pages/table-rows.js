// A table as a line of a list.

import { gameTitle } from "../client/host.js";
import { h } from "../ui/dom.js";
import { counted, listed, when } from "../ui/words.js";

export function companyAt({ players }) {
  const people = players.filter(({ name, bot }) => name && !bot).map(({ name }) => name);
  const bots = players.filter(({ bot }) => bot).length;
  return h("bdi", listed([...people, ...(bots ? [counted(bots, "bot")] : [])]) || "Nobody yet");
}

export function progressOf({ players }) {
  const free = players.filter(({ presence }) => presence === "PRESENCE_FREE").length;
  return free ? counted(free, "free seat") : "In play";
}

/** `facts` may have gaps. */
export function row({ id, game }, facts, ...tools) {
  const about = facts.filter(Boolean).map((fact, index) => [index > 0 && " · ", fact]);
  return h("li", { key: id, "data-table": id }, h("div", h("b", gameTitle(game)), h("small", about)), tools);
}

export const tableRow = (table, ...tools) =>
  row(table, [table.rated && "Rated", companyAt(table), progressOf(table), when(table.createTime)], tools);
