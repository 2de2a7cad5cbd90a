// For whoever has the admin token: every live table, and every dispute.

import { call } from "../client/api.js";
import { newId } from "../client/bytes.js";
import { adminToken, keepAdminToken } from "../client/storage.js";
import { attempt, confirmed } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, field, form, link } from "../ui/widgets.js";
import { disputeRow, openReport } from "./disputes.js";
import { bar, plainPage } from "./frame.js";
import { tableRow } from "./lobby.js";

export async function adminPage({ show, reopen }) {
  const token = adminToken();
  const signIn = (entered) => {
    keepAdminToken(entered.trim());
    reopen();
  };
  document.title = "Admin · Facedown";
  if (!token) return show(signInPage(signIn));

  const tables = listing("TableService/ListTables", { allLive: true }, "tables", token);
  const disputes = listing("AuditService/ListDisputes", {}, "disputes", token);
  const section = (title, list, row, empty) =>
    h(
      "section",
      { "aria-label": title },
      h("h2", title),
      list.items.length ? h("ul.rows", list.items.map(row)) : h("p.empty", empty),
      list.pageToken && button("Show more", () => attempt(() => list.more().then(draw))),
    );
  const draw = () =>
    show(
      bar(
        "Admin",
        button("Refresh", reopen, ".quiet"),
        button("Sign out", () => signIn(""), ".quiet"),
      ),
      h(
        "main.lobby",
        tables.halted.length > 0 &&
          h(
            "p.notice.bad",
            `Halted, since their logs cannot be read: ${tables.halted.join(", ")}. See the worker's log.`,
          ),
        section(
          "Disputes",
          disputes,
          (each) =>
            disputeRow(each, `${each.seat} at ${each.tableId}`, () => attempt(() => read(each, token))),
          "Nobody has disputed a hand.",
        ),
        section(
          "Live tables",
          tables,
          (table) => liveTable(table, token, reopen),
          "No table is open or in play.",
        ),
      ),
    );
  try {
    await tables.more();
  } catch (error) {
    if (error.retryable) throw error;
    keepAdminToken("");
    return show(signInPage(signIn, error.message));
  }
  await disputes.more();
  draw();
}

function signInPage(signIn, refusal) {
  const input = h("input", { name: "token", type: "password", required: true, autocomplete: "off" });
  return plainPage(
    h("h1", "Admin"),
    refusal && h("p.notice.bad", { role: "alert" }, refusal),
    form(
      ".stacked",
      ({ token }) => signIn(token),
      field(
        "Admin token",
        input,
        "“facedown serve” keeps it in the file admin-token, in its data folder. This tab keeps it until it is closed.",
      ),
      h("button.primary", { type: "submit" }, "Sign in"),
    ),
  );
}

/** A list that grows a page at a time. */
function listing(rpc, request, name, token) {
  return {
    items: [],
    halted: [],
    pageToken: "",
    async more() {
      const { pageToken } = this;
      const page = await call(rpc, { ...request, pageToken }, token);
      if (pageToken !== this.pageToken) return; // a second click got here first
      this.items.push(...(page[name] ?? []));
      this.halted.push(...(page.haltedTableIds ?? []));
      this.pageToken = page.nextPageToken;
    },
  };
}

function liveTable(table, token, reopen) {
  const close = () =>
    confirmed("Close the table", "The game ends for everyone, without a result.", async () => {
      await call("TableService/CloseTable", { tableId: table.id, requestId: newId() }, token);
      reopen();
    });
  return tableRow(
    table,
    link("Watch", `#/table/${table.id}`),
    link("All cards", `#/replay/${table.id}`),
    button("Close", close, ".quiet"),
  );
}

async function read(dispute, token) {
  const { table, update } = await call("TableService/GetTable", { tableId: dispute.tableId });
  const open = () => openReport(dispute, token, table);
  if (update.over) open();
  else
    confirmed(
      "Read the report",
      "It shows all cards, and the game is still in play, so the table will be told.",
      open,
    );
}
