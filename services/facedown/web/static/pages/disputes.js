// Disputing a hand, and reading the answer.

import { call, pause } from "../client/api.js";
import { nameAt } from "../table/scene.js";
import { attempt, oneAtATime, openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, field, form, link, select } from "../ui/widgets.js";
import { range, timeOfDay, when } from "../ui/words.js";

const POLL_MILLIS = 1000;
const VERDICTS = {
  VERDICT_STATUS_PASSED: ["good", "✓ Audit passed"],
  VERDICT_STATUS_FAILED: ["bad", "✗ Audit failed"],
  VERDICT_STATUS_UNFINISHED: ["unsure", "Sound so far"],
};

export function verdictNotice({ status, summary }) {
  const [className, title] = VERDICTS[status] ?? ["unsure", "Not audited yet"];
  return h(`p.notice.verdict.${className}`, h("b", title), h("small", summary));
}

export function disputeRow(dispute, who, read) {
  const { id, hand, note, createTime } = dispute;
  const about = h("small", h("bdi", who), ` · hand ${hand} · ${when(createTime)}`);
  return h("li", { key: id }, h("div", h("q", h("bdi", note)), about), button("Report", read));
}

export function openDisputes(session, scene) {
  const { tableId, seating } = session;
  const last = scene.display.handNumber(scene);
  const filing = oneAtATime();
  const read = (dispute) => openReport(dispute, seating.token, scene.table);
  let hand = last;
  let filed = [];
  const dialog = openDialog("Dispute a hand", ({ close }) => {
    const file = ({ note }) =>
      filing(async () => {
        const { dispute } = await session.send("AuditService/FileDispute", { hand, note });
        close();
        read(dispute);
      });
    const hands = range(1, last).map((number) => [number, String(number)]);
    return [
      h(
        "p",
        "The host replays the hand from its log and writes a report, for you and its admin. The game goes on meanwhile.",
      ),
      form(
        ".stacked",
        file,
        last > 1 &&
          field(
            "Hand",
            select(hands, hand, (number) => (hand = number)),
          ),
        field(
          "What went wrong?",
          h("input", { name: "note", required: true, maxlength: 1000, autofocus: true, autocomplete: "off" }),
        ),
        h("button.primary", { type: "submit" }, "File the dispute"),
      ),
      filed.length > 0 && [
        h("h3", "Your disputes"),
        h(
          "ul.rows",
          filed.map((each) => disputeRow(each, "You", () => read(each))),
        ),
      ],
    ];
  });
  attempt(async () => {
    ({ disputes: filed = [] } = await call("AuditService/ListDisputes", { tableId }, seating.token));
    dialog.draw();
  });
}

export function openReport(dispute, token, table) {
  let report;
  const dialog = openDialog(`Dispute of hand ${dispute.hand}`, () => [
    h("p", h("bdi.person", nameAt(table, dispute.seat)), " ", h("q", h("bdi", dispute.note))),
    report
      ? reportBody(dispute, report, table)
      : h("p.empty", { role: "status" }, "The dispute is filed. Its report is being written…"),
  ]);
  attempt(async () => {
    while (!dialog.signal.aborted && !report) {
      ({ report } = await call("AuditService/GetDispute", { disputeId: dispute.id }, token));
      if (!report) await pause(POLL_MILLIS, dialog.signal);
    }
    dialog.draw();
  });
}

function reportBody(
  { tableId, hand, seat },
  { verdict, allCards, story = [], ledger = [], refusedMoves = [] },
  table,
) {
  const timed = (time, ...content) => h("li", h("small", timeOfDay(time)), h("span", content));
  const refused = ({ time, move, message, deadline }) =>
    timed(
      time,
      h("q", h("bdi", move)),
      ` ${message}`,
      deadline && ` The deadline was ${timeOfDay(deadline)}.`,
    );
  const told = ({ time, text, audience }) =>
    timed(time, h("bdi", text), audience && h("small", ` (only ${audience.join(", ")})`));
  return [
    verdictNotice(verdict),
    allCards
      ? h(
          "p",
          link("Step through this hand", `#/replay/${tableId}?hand=${hand}&as=${seat}`, ".button.primary"),
        )
      : h("p", "Until the game ends, this report holds only what you had been shown."),
    h(
      "p",
      h(
        "small",
        table.players.map((player) => [`${player.seat} is `, h("bdi", player.name), ". "]),
      ),
    ),
    ledger.length > 0 && [
      h("h3", "Ledger"),
      h(
        "ul.lines",
        ledger.map((line) => h("li", line)),
      ),
    ],
    h("h3", "Refused moves"),
    refusedMoves.length
      ? h("ul.lines", refusedMoves.map(refused))
      : h("p.empty", "None of this seat's moves was refused."),
    h("h3", "The hand"),
    h("ul.lines", story.map(told)),
  ];
}
