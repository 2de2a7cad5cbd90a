// The lobby's list of this browser's tables, with the seats that its player took on other devices.

import { gameTitle } from "../client/host.js";
import { callAsPlayer, currentPlayer, ownTables, recordToken } from "../client/player.js";
import { forgetReceipts } from "../client/receipt.js";
import { isUnread, unreadRulings } from "../client/rulings.js";
import { forgetTable } from "../client/storage.js";
import { confirmed } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, link } from "../ui/widgets.js";
import { when } from "../ui/words.js";
import { rulingNotice } from "./disputes.js";

const DISPUTED_TABLES = 10; // the newest, which are asked for rulings

export class MyTables {
  #changed;
  #seats; // as the host last listed them
  #rulings = []; // each a dispute, and the token that reads it

  constructor(changed) {
    this.#changed = changed;
  }

  /** It costs the host a look at each table, so it is not for polling. */
  async refresh() {
    try {
      if (currentPlayer()) this.#seats = (await callAsPlayer("PlayerService/ListSeats", {})).seats ?? [];
    } finally {
      this.#changed();
    }
    await this.#findRulings();
  }

  async #findRulings() {
    const disputed = ownTables().filter((saved) => saved.disputed);
    const ask = async (saved) => {
      const token = recordToken(saved);
      return (await unreadRulings(saved.id, token).catch(() => [])).map((dispute) => [dispute, token]);
    };
    this.#rulings = (await Promise.all(disputed.slice(0, DISPUTED_TABLES).map(ask))).flat();
    this.#changed();
  }

  rulings() {
    const unread = this.#rulings.filter(([dispute]) => isUnread(dispute));
    return unread.map(([dispute, token]) => rulingNotice(dispute, token, this.#changed));
  }

  list() {
    const seats = currentPlayer() && this.#seats;
    const seated = (seats ?? []).map(({ tableId, game, joinTime, state }) => ({
      id: tableId,
      game,
      since: Date.parse(joinTime),
      status: state === "TABLE_STATE_PLAYING" ? "In play" : "Filling",
    }));
    const others = ownTables()
      .filter(({ id }) => !seated.some((each) => each.id === id))
      .map((saved) => ({ ...saved, over: saved.over || (seats && saved.playerId && saved.seating?.token) }));
    const rows = [...seated, ...others].map((each) => this.#row(each));
    return (
      rows.length > 0 &&
      h("section", { "aria-label": "Your tables" }, h("h2", "Your tables"), h("ul.rows", rows))
    );
  }

  #row({ id, game, since, over, status }) {
    const forget = () =>
      confirmed(
        "Forget this table",
        "This browser will lose its receipt, and any seat or table that is not your player's.",
        async () => {
          forgetTable(id);
          this.#changed();
          await forgetReceipts(id);
        },
      );
    const about = [status ?? (over && "Ended"), when(since)].filter(Boolean).join(" · ");
    return h(
      "li",
      { key: id },
      h("div", h("b", gameTitle(game)), h("small", about)),
      link(over ? "Open" : "Return", `#/table/${id}`),
      over && link("Replay", `#/replay/${id}`),
      !status && button("Forget", forget, ".quiet"),
    );
  }
}
