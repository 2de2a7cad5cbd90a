// The lobby's lists of one's own tables, and what the host has to say about them.

import { liveTableIds, lookAt } from "../client/own-tables.js";
import { currentPlayer, ownTables, recordToken } from "../client/player.js";
import { forgetReceipts } from "../client/receipt.js";
import { isUnread, unreadRulings } from "../client/rulings.js";
import { forgetTable } from "../client/storage.js";
import { confirmed, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, link } from "../ui/widgets.js";
import { ordinal, when } from "../ui/words.js";
import { rulingNotice } from "./disputes.js";
import { RecoveryOffer } from "./recovery.js";
import { companyAt, progressOf, row } from "./table-rows.js";

const DISPUTED_TABLES = 10; // the newest, which are asked for rulings
const PAGE = 5; // rows of each list, and so tables to look at

export class MyTables {
  #changed;
  #offer;
  #refusal; // the last, which is told only once
  #liveIds; // of the player, as the host last listed them
  #looks = new Map(); // by table id
  #shown = { live: PAGE, earlier: PAGE };
  #rulings = []; // each a dispute, and the token that reads it

  constructor(changed) {
    this.#changed = changed;
    this.#offer = new RecoveryOffer(changed);
  }

  /** If the host cannot be asked, the lists stay as they were. */
  async refresh() {
    try {
      this.#liveIds = await liveTableIds();
      const shown = Object.entries(this.#shown).flatMap(([kind, most]) => this.#tables(kind).slice(0, most));
      const look = async (saved) => this.#looks.set(saved.id, await lookAt(saved));
      await Promise.allSettled(shown.filter(({ ending }) => !ending).map(look));
      await this.#findRulings();
      if (ownTables().some(({ hasPlayed }) => hasPlayed)) await this.#offer.check();
    } catch (error) {
      if (!error.retryable && error.message !== this.#refusal) toast(error.message, true);
      this.#refusal = error.message;
    }
    this.#changed();
  }

  async #findRulings() {
    const disputed = ownTables().filter((saved) => saved.disputed);
    const ask = async (saved) => {
      const token = recordToken(saved);
      return (await unreadRulings(saved.id, token).catch(() => [])).map((dispute) => [dispute, token]);
    };
    this.#rulings = (await Promise.all(disputed.slice(0, DISPUTED_TABLES).map(ask))).flat();
  }

  notices() {
    const unread = this.#rulings.filter(([dispute]) => isUnread(dispute));
    return [
      unread.map(([dispute, token]) => rulingNotice(dispute, token, this.#changed)),
      currentPlayer() && this.#offer.notice(),
    ];
  }

  #isLive({ id, playerId, owner, over, ending }) {
    if (over || ending) return false;
    if (playerId) return this.#liveIds?.includes(id) ?? true;
    return Boolean(owner || !this.#looks.has(id) || this.#looks.get(id).seat);
  }

  #tables(kind) {
    return ownTables().filter((saved) => this.#isLive(saved) === (kind === "live"));
  }

  /** `kind` is "live" or "earlier". */
  list(kind, title) {
    const [tables, most] = [this.#tables(kind), this.#shown[kind]];
    const more = () => {
      this.#shown[kind] += PAGE;
      this.#changed();
      this.refresh();
    };
    const rows = tables.slice(0, most).map((saved) => this.#row(saved));
    return (
      rows.length > 0 &&
      h(
        "section.stacked",
        { "aria-label": title },
        h("h2", title),
        h("ul.rows", rows),
        tables.length > most && button("Show more", more),
      )
    );
  }

  #row(saved) {
    const { id, since, playerId, ending } = saved;
    const { table, update, seat } = this.#looks.get(id) ?? {};
    const go = (label, classes) => link(label, `#/table/${id}`, classes);
    const forget = button("Forget", () => this.#forget(id), ".quiet");
    if (ending?.isGone) return row(saved, ["The host no longer has it", when(since)], forget);
    if (ending)
      return row(
        saved,
        [resultOf(ending), when(since)],
        go("Open"),
        link("Replay", `#/replay/${id}`),
        forget,
      );
    if (!this.#isLive(saved))
      return row(saved, [table && "You have no seat there now", when(since)], go("Open"), forget);
    const isMyTurn = update?.waiting?.some((each) => each.seat === seat);
    const progress = table && (isMyTurn ? h("em", "Your turn") : progressOf(table));
    const facts = [progress, table && companyAt(table), when(since)];
    return row(saved, facts, go("Return", isMyTurn ? ".button.primary" : ".button"), !playerId && forget);
  }

  #forget(id) {
    confirmed(
      "Forget this table",
      "This browser will lose its receipt, and any seat or table that is not your player's.",
      async () => {
        forgetTable(id);
        this.#changed();
        await forgetReceipts(id);
      },
    );
  }
}

function resultOf({ state, place, of }) {
  if (state === "TABLE_STATE_CLOSED") return "Closed without a result";
  return place ? `You came ${ordinal(place)} of ${of}` : "Ended";
}
