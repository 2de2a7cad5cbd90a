// The lobby's lists of public tables.

import { callOnce } from "../client/api.js";
import { host } from "../client/host.js";
import { h } from "../ui/dom.js";
import { button, link, select } from "../ui/widgets.js";
import { tableRow } from "./table-rows.js";

const PAGE = 10;
const LARGEST_PAGE = 200;

class Listing {
  /** Why the last refresh failed. */
  fault = "";

  #game = ""; // the only one to list
  #size = PAGE;
  #pages; // one for each request

  constructor(changed, { title, requests, empty, label }) {
    Object.assign(this, { changed, title, requests, empty, label });
  }

  async refresh() {
    try {
      const [pages, game] = [[], this.#game];
      // In the order of a table's life, so that one that moves on meanwhile is not missed.
      for (const request of this.requests)
        pages.push(await callOnce("TableService/ListTables", { ...request, game, pageSize: this.#size }));
      if (game === this.#game) [this.#pages, this.fault] = [pages, ""];
    } catch (error) {
      this.fault = error.message;
    }
    this.changed();
  }

  draw() {
    const more = () => {
      this.#size = Math.min(2 * this.#size, LARGEST_PAGE);
      this.refresh();
    };
    const choose = (game) => {
      this.#game = game;
      this.refresh();
    };
    const games = [["", "Any game"], ...host.games.map(({ name, title }) => [name, title])];
    const tables = this.#pages?.flatMap((page) => page.tables ?? []);
    const rows = tables?.map((table) => tableRow(table, link(this.label, `#/table/${table.id}`)));
    const hasMore = this.#size < LARGEST_PAGE && this.#pages?.some((page) => page.nextPageToken);
    return h(
      "section.stacked",
      { "aria-label": this.title },
      h(
        ".row",
        h("h2", this.title),
        (this.#game || rows?.length > 0) && select(games, this.#game, choose, { "aria-label": "Which game" }),
      ),
      rows?.length ? h("ul.rows", rows) : h("p.empty", rows ? this.empty : "Looking…"),
      hasMore && button("Show more", more),
    );
  }
}

export const listings = (changed) => [
  new Listing(changed, {
    title: "Open tables",
    requests: [{}],
    empty: "No public table has a free seat. Start one, and send your friends its link.",
    label: "Go to the table",
  }),
  new Listing(changed, {
    title: "Games to watch",
    requests: [{ state: "TABLE_STATE_REVEALING" }, { state: "TABLE_STATE_PLAYING" }],
    empty: "No public game is in play.",
    label: "Watch",
  }),
];
