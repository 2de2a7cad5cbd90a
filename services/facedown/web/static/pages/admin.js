// For whoever has the admin token: every live table, every dispute, and the webhooks.

import { call } from "../client/api.js";
import { newId } from "../client/bytes.js";
import { adminToken, keepAdminToken } from "../client/storage.js";
import { attempt, confirmed, oneAtATime, openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, checkbox, field, form, link, select } from "../ui/widgets.js";
import { listSection, listing } from "./admin-lists.js";
import { webhooksSection } from "./admin-webhooks.js";
import { capital } from "../ui/words.js";
import { disputeRow, filerOf, openReport, quoted } from "./disputes.js";
import { bar, plainPage } from "./frame.js";
import { tableRow } from "./table-rows.js";

const STATES = { all: undefined, open: "DISPUTE_STATE_OPEN", ruled: "DISPUTE_STATE_RULED" };

export async function adminPage({ query, show, reopen }) {
  const token = adminToken();
  const signIn = (entered) => {
    keepAdminToken(entered.trim());
    reopen();
  };
  document.title = "Admin · Facedown";
  if (!token) return show(signInPage(signIn));

  const tables = listing("TableService/ListTables", { allLive: true }, "tables", token);
  const filter = Object.hasOwn(STATES, query.get("disputes")) ? query.get("disputes") : "all";
  const disputes = listing("AuditService/ListDisputes", { state: STATES[filter] }, "disputes", token);
  const filters = Object.keys(STATES).map((each) =>
    button(capital(each), () => (location.hash = `#/admin?disputes=${each}`), ".pill", {
      "aria-pressed": each === filter,
    }),
  );
  const section = (title, list, row, empty, tools) => listSection(title, list, draw, { row, empty, tools });
  const draw = () =>
    show(
      bar(
        "Admin",
        link("Moderation", "#/moderation", ".button.quiet"),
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
            disputeRow(
              each,
              `${filerOf(each)} · ${each.gameTitle ?? "a game"} at ${each.tableId}`,
              button("Report", () => attempt(() => read(each, token))),
              button(each.ruling ? "Rule again" : "Rule", () => openRuling(each, token, reopen)),
            ),
          filter === "all" ? "Nobody has disputed a hand." : `No dispute is ${filter}.`,
          filters,
        ),
        section(
          "Live tables",
          tables,
          (table) => liveTable(table, token, reopen),
          "No table is open or in play.",
        ),
        webhooks,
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
  const webhooks = await webhooksSection(token);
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
  const { update } = await call("TableService/GetTable", { tableId: dispute.tableId });
  if (update.over) return openReport(dispute, token);
  openDialog("Read the report", ({ close }) => {
    const open = (withoutCards) => () => {
      close();
      openReport(dispute, token, { withoutCards });
    };
    return [
      h("p", "The game is still in play. If you look at its cards, the table will be told."),
      h(".row", button("Without cards", open(true), ".primary"), button("With all cards", open(false))),
    ];
  });
}

function openRuling(dispute, token, reopen) {
  const ruling = { upheld: false, voidResult: false, ...dispute.ruling };
  const once = oneAtATime();
  const rule = ({ note }) =>
    once(async () => {
      const { upheld, voidResult } = ruling;
      const request = { disputeId: dispute.id, requestId: newId(), upheld, voidResult, note };
      await call("AuditService/RuleOnDispute", request, token);
      reopen();
    });
  const findings = [
    [false, "Dismissed"],
    [true, "Upheld: the filer is right"],
  ];
  openDialog("Rule on the dispute", () => [
    h("p", h("bdi.person", filerOf(dispute)), ": ", quoted(dispute.note)),
    form(
      ".stacked",
      rule,
      field(
        "Finding",
        select(findings, ruling.upheld, (upheld) => (ruling.upheld = upheld)),
      ),
      field(
        "Why",
        h("input", { name: "note", maxlength: 1000, autocomplete: "off" }),
        "The filer reads it at once, even during play.",
      ),
      checkbox("Void the game's result", ruling.voidResult, (isVoid) => (ruling.voidResult = isVoid)),
      h("button.primary", { type: "submit" }, "Give the ruling"),
    ),
  ]);
}
