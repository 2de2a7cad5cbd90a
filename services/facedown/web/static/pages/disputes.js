// Disputing a hand, and reading the answer.

import { call, pause } from "../client/api.js";
import { isUnread, markRead } from "../client/rulings.js";
import { saveTable } from "../client/storage.js";
import { attempt, confirmed, oneAtATime, openDialog, showError } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, field, form, link, select } from "../ui/widgets.js";
import { range, timeOfDay, when } from "../ui/words.js";

const FIRST_POLL_MILLIS = 1000;
const LATER_POLL_MILLIS = 5000;
const VERDICTS = {
  VERDICT_STATUS_PASSED: ["good", "✓ Audit passed"],
  VERDICT_STATUS_FAILED: ["bad", "✗ Audit failed"],
  VERDICT_STATUS_UNFINISHED: ["unsure", "Sound so far"],
};

/** `goTo(seq)` makes each remark lead to its event. */
export function verdictNotice({ status, summary, remarks = [] }, goTo) {
  const [className, title] = VERDICTS[status] ?? ["unsure", "Not audited yet"];
  const remark = ({ text, seq }) =>
    h("li", h("bdi", text), goTo && seq && [" ", button(`Event ${seq}`, () => goTo(seq), ".term")]);
  return h(
    `.notice.verdict.${className}`,
    h("b", title, remarks.length > 0 && ", with remarks"),
    h("small", summary),
    remarks.length > 0 && h("ul.remarks", { "aria-label": "Remarks" }, remarks.map(remark)),
  );
}

export function verdictHeadline({ status, remarks = [] }, open, isForeign) {
  const [className, title] = VERDICTS[status] ?? ["unsure", "Not audited yet"];
  return button(
    [title, isForeign ? ", signed by another host" : remarks.length > 0 && ", with remarks", "…"],
    open,
    `.notice.${className}`,
  );
}

export const filerOf = ({ names, seat }) => (names?.[seat] ? `${names[seat]} (${seat})` : seat);

export const quoted = (note) => (note ? h("q", h("bdi", note)) : h("i", "No note."));

const standing = ({ upheld, voidResult }) =>
  `${upheld ? "Upheld" : "Dismissed"}${voidResult ? ", and the result is void" : ""}`;

export const rulingLine = (ruling) => [
  h("b", `${standing(ruling)}. `),
  ruling.note && h("q", h("bdi", ruling.note)),
];

export function disputeRow(dispute, who, ...tools) {
  const { id, hand, note, createTime, ruling } = dispute;
  const about = h("small", h("bdi", who), ` · hand ${hand} · ${when(createTime)}`);
  return h(
    "li",
    { key: id },
    h("div", quoted(note), about, h("p", ruling ? rulingLine(ruling) : h("b", "Open"))),
    tools,
  );
}

/** Tells the filer of a ruling, until it is read. */
export function rulingNotice(dispute, token, changed) {
  const read = () => {
    markRead(dispute);
    changed();
    openReport(dispute, token, { isFiler: true });
  };
  return h(
    "p.notice",
    { role: "status" },
    `The host has ruled on your dispute of ${dispute.gameTitle ?? "a game"}, hand ${dispute.hand}. `,
    rulingLine(dispute.ruling),
    " ",
    button("Read", read, ".pill"),
  );
}

export function openDisputes(session, scene) {
  const { tableId, recordToken: token } = session;
  const last = scene.display.handNumber(scene);
  const filing = oneAtATime();
  const read = (dispute) => openReport(dispute, token, { isFiler: true });
  let hand = last;
  let filed = [];
  const dialog = openDialog("Dispute a hand", ({ close }) => {
    const file = (note) =>
      filing(async () => {
        const { dispute } = await session.send("AuditService/FileDispute", { hand, note }, token);
        saveTable(tableId, { disputed: true });
        close();
        read(dispute);
      });
    const submit = ({ note }) =>
      /[\p{L}\p{N}]/u.test(note)
        ? file(note)
        : confirmed("File without a note", "The admin will not know what to look for.", () => file(note));
    const hands = range(1, last).map((number) => [number, String(number)]);
    return [
      h(
        "p",
        "The host replays the hand from its log and writes a report, for you and its admin, who rules on it. The game goes on meanwhile.",
      ),
      form(
        ".stacked",
        submit,
        last > 1 &&
          field(
            "Hand",
            select(hands, hand, (number) => (hand = number)),
          ),
        field(
          "What went wrong?",
          h("input", { name: "note", maxlength: 1000, autofocus: true, autocomplete: "off" }),
        ),
        h("button.primary", { type: "submit" }, "File the dispute"),
      ),
      filed.length > 0 && [
        h("h3", "Your disputes"),
        h(
          "ul.rows",
          filed.map((each) =>
            disputeRow(
              each,
              "You",
              button("Report", () => read(each)),
            ),
          ),
        ),
      ],
    ];
  });
  attempt(async () => {
    ({ disputes: filed = [] } = await call("AuditService/ListDisputes", { tableId }, token));
    dialog.draw();
  });
}

/** The filer's copy follows later reports and rulings. The admin's is read once, since a look is an event. */
export function openReport(dispute, token, { isFiler, withoutCards } = {}) {
  let report;
  const dialog = openDialog(`Dispute of hand ${dispute.hand}`, () => [
    h("p", h("bdi.person", filerOf(dispute)), ": ", quoted(dispute.note)),
    dispute.byReplacedToken && h("small", "It was filed with a token that the table's owner had replaced."),
    rulings(dispute),
    report
      ? reportBody(dispute, report, withoutCards)
      : h("p.empty", { role: "status" }, "The dispute is filed. Its report is being written…"),
  ]);
  const follow = async () => {
    while (!dialog.signal.aborted && (isFiler || !report)) {
      ({ dispute, report } = await call(
        "AuditService/GetDispute",
        { disputeId: dispute.id, withoutCards },
        token,
      ));
      if (isFiler && isUnread(dispute)) markRead(dispute);
      dialog.draw();
      await pause(report ? LATER_POLL_MILLIS : FIRST_POLL_MILLIS, dialog.signal);
    }
  };
  follow().catch(showError);
}

function rulings({ ruling, earlierRulings = [] }) {
  if (!ruling) return h("small", "The host has yet to rule on it.");
  const earlier = (each) => h("small", `Before that, on ${when(each.createTime)}: `, rulingLine(each));
  return h(
    ".notice.verdict.ruling",
    h("p", rulingLine(ruling)),
    h("small", `Ruled on ${when(ruling.createTime)}.`),
    [...earlierRulings].reverse().map(earlier),
  );
}

function reportBody({ tableId, hand, seat }, report, withoutCards) {
  const { verdict, allCards, handInPlay, story = [], namedLedger: ledger = [], refusedMoves = [] } = report;
  const timed = (time, ...content) => h("li", h("small", timeOfDay(time)), h("span", content));
  const refused = ({ time, move, message, deadline }) =>
    timed(
      time,
      move && h("q", h("bdi", move)),
      ` ${message ?? ""}`,
      deadline && ` The deadline was ${timeOfDay(deadline)}.`,
    );
  const told = ({ time, namedText, audience }) =>
    timed(time, h("bdi", namedText), audience && h("small", ` (only ${audience.join(", ")})`));
  return [
    verdictNotice(verdict),
    allCards
      ? h(
          "p",
          link("Step through this hand", `#/replay/${tableId}?hand=${hand}&as=${seat}`, ".button.primary"),
        )
      : h(
          "p",
          withoutCards
            ? "This report holds only what a spectator was shown."
            : "Until the game ends, this report holds only what you had been shown.",
        ),
    handInPlay && h("p", "The hand is still in play. The report is completed when it ends."),
    ledger.length > 0 && [
      h("h3", "Ledger"),
      h(
        "ul.lines",
        ledger.map((line) => h("li", h("bdi", line))),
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
