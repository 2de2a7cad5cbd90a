// For whoever has the admin token: reports of players, finding a player, and the log of mutes and bans.

import { call } from "../client/api.js";
import { adminToken } from "../client/storage.js";
import { attempt, oneAtATime, openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, field, form, link } from "../ui/widgets.js";
import { when } from "../ui/words.js";
import { listSection, listing } from "./admin-lists.js";
import { actRow, openPlayer } from "./admin-player.js";
import { bar } from "./frame.js";
import { CATEGORIES, nameOf } from "./other-people.js";

const isPlayerId = (text) => /^[a-z2-7]{24}$/.test(text);

export async function moderationPage({ query, show, reopen }) {
  const token = adminToken();
  if (!token) return location.replace("#/admin");
  document.title = "Moderation · Facedown";
  const [isAll, sought] = [query.has("all"), query.get("player") ?? ""];
  const reports = listing("ModerationService/ListPlayerReports", { onlyOpen: !isAll }, "reports", token);
  const inForce = listing("ModerationService/ListModerationActs", { onlyInForce: true }, "acts", token);
  const log = listing("ModerationService/ListModerationActs", {}, "acts", token);
  const players = listing("PlayerService/ListPlayers", { name: sought, pageSize: 10 }, "players", token);
  const manage = (player, label = "Manage") =>
    button(label, () => attempt(() => openPlayer(player.id, token, reopen)));
  const filter = (label, all) =>
    button(label, () => (location.hash = `#/moderation${all ? "?all" : ""}`), ".pill", {
      "aria-pressed": all === isAll,
    });
  const find = ({ player }) => {
    if (isPlayerId(player.trim())) attempt(() => openPlayer(player.trim(), token, reopen));
    else location.hash = `#/moderation?${new URLSearchParams({ player: player.trim() })}`;
  };
  const draw = () =>
    show(
      bar("Moderation", link("Admin", "#/admin", ".button.quiet"), button("Refresh", reopen, ".quiet")),
      h(
        "main.lobby",
        listSection("Reports", reports, draw, {
          tools: [filter("Open", false), filter("All", true)],
          empty: isAll ? "Nobody has been reported." : "No report is open.",
          row: (report) =>
            h(
              "li",
              { key: report.id },
              summary(report),
              button("Read", () => attempt(() => read(report, token, reopen))),
              manage(report.player),
            ),
        }),
        listSection("In force", inForce, draw, {
          empty: "Nobody is muted or banned.",
          row: (act) => actRow(act, manage(act.player)),
        }),
        listSection("Players", players, draw, {
          above: form(
            ".row.joining.wide",
            find,
            field("A name or an id", h("input", { name: "player", value: sought, maxlength: 40 })),
            h("button", { type: "submit" }, "Find"),
          ),
          empty: sought ? "No player has such a name." : "There are no players.",
          row: (player) =>
            h(
              "li",
              { key: player.id },
              h("div", nameOf(player), h("small", `${player.id} · since ${when(player.createTime)}`)),
              manage(player),
            ),
        }),
        listSection("Log", log, draw, {
          empty: "Nobody has ever been muted or banned.",
          row: (act) => actRow(act),
        }),
      ),
    );
  await Promise.all([reports, inForce, log, players].map((list) => list.more()));
  draw();
}

const summary = ({ player, reporter, category, note, createTime, closeTime, resolution }) =>
  h(
    "div",
    h("p", nameOf(player), ` · ${CATEGORIES.get(category) ?? category}`),
    note && h("q", h("bdi", note)),
    h("small", "By ", nameOf(reporter), ` · ${when(createTime)}`),
    closeTime && h("small", `Closed on ${when(closeTime)}. `, h("bdi", resolution)),
  );

async function read({ id: reportId }, token, reopen) {
  const { report, texts = [] } = await call("ModerationService/GetPlayerReport", { reportId }, token);
  const once = oneAtATime();
  const close = ({ resolution }) =>
    once(() => call("ModerationService/ClosePlayerReport", { reportId, resolution }, token).then(reopen));
  const written = ({ kind, text }) => h("li", h("small", kind), h("q", h("bdi", text)));
  openDialog("Report of a player", () => [
    h("ul.rows", h("li", summary(report))),
    h("h3", "What they wrote at the table"),
    texts.length
      ? h("ul.lines", texts.map(written))
      : h("p.empty", report.tableId ? "It has been erased, or has expired." : "The report names no table."),
    !report.closeTime &&
      form(
        ".stacked",
        close,
        field(
          "What was done",
          h("input", { name: "resolution", maxlength: 1000, autocomplete: "off" }),
          "Only the admin sees it.",
        ),
        h("button.primary", { type: "submit" }, "Close the report"),
      ),
  ]);
}
