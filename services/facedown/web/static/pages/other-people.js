// What a player does about others: muting, blocking and reporting them.

import { newId } from "../client/bytes.js";
import { ignoring, setIgnored } from "../client/ignoring.js";
import { callAsPlayer, currentPlayer, signOut } from "../client/player.js";
import { attempt, confirmed, oneAtATime, openDialog, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, field, form, select } from "../ui/widgets.js";
import { when } from "../ui/words.js";
import { plainPage } from "./frame.js";

export const CATEGORIES = new Map([
  ["REPORT_CATEGORY_CHAT", "Insults, threats or spam"],
  ["REPORT_CATEGORY_NAME", "An offensive or stolen name"],
  ["REPORT_CATEGORY_CHEATING", "Cheating or collusion"],
  ["REPORT_CATEGORY_STALLING", "Stalling or leaving games"],
  ["REPORT_CATEGORY_OTHER", "Something else"],
]);

export const nameOf = ({ name, deleted }) => (deleted ? h("i", "A deleted player") : h("bdi.person", name));

/** The part of a table's menu that lists the other people at it. */
export function peopleAtTable({ table, me }, { draw }, dialog) {
  const own = currentPlayer();
  const isOther = ({ name, bot, seat, playerId }) =>
    name && !bot && seat !== me && !(own && playerId === own.id);
  const toggle = (label, how, person, isOn) => {
    const change = async () => {
      await ignoring.set(how, person, !isOn);
      draw();
      dialog.draw();
    };
    return button(isOn ? `Un${label.toLowerCase()}` : label, () => attempt(change));
  };
  const row = (person) =>
    h(
      "li",
      { key: person.seat },
      h("div", nameOf(person)),
      toggle("Mute", "muted", person, ignoring.isMuted(person)),
      own &&
        person.playerId && [
          toggle("Block", "blocked", person, ignoring.isBlocked(person)),
          button("Report", () => openPlayerReport(person.playerId, person.name, table.id)),
        ],
    );
  const others = table.players.filter(isOther);
  return (
    others.length > 0 &&
    h(
      "section.stacked",
      { "aria-label": "People" },
      h("h3", "People"),
      h("ul.rows", others.map(row)),
      h(
        "small",
        "Muting hides someone's chat. Blocking also keeps you from being matched. They are not told.",
      ),
    )
  );
}

export function openPlayerReport(playerId, name, tableId) {
  const once = oneAtATime();
  let [category] = CATEGORIES.keys();
  openDialog("Report a player", ({ close }) => {
    const send = ({ note }) =>
      once(async () => {
        const request = { playerId, tableId, category, note, requestId: newId() };
        await callAsPlayer("ModerationService/ReportPlayer", request);
        close();
        toast("The host has your report.");
      });
    return [
      h("p", "The host's admin will see your report of ", nameOf({ name }), ", and what they wrote here."),
      form(
        ".stacked",
        send,
        field(
          "What for?",
          select([...CATEGORIES], category, (chosen) => (category = chosen)),
        ),
        field("What happened?", h("input", { name: "note", maxlength: 1000, autocomplete: "off" })),
        h("button.primary", { type: "submit" }, "Send the report"),
      ),
    ];
  });
}

/** For the player's own page: any mute by the host, and whom it has muted or blocked. */
export async function ownModeration({ once, reopen }) {
  const [{ acts = [] }, ignored] = await Promise.all([
    callAsPlayer("ModerationService/ListModerationActs", { onlyInForce: true }),
    callAsPlayer("ModerationService/ListIgnored", {}),
  ]);
  const notice = ({ endTime, reason }) =>
    h("p.notice.bad", `The host has muted you ${untilWhen(endTime)}: `, h("bdi", reason));
  const rows = (how, undo) =>
    (ignored[how] ?? []).map((player) =>
      h(
        "li",
        h("div", nameOf(player), h("small", `You have ${how} them.`)),
        button(undo, () => once(() => setIgnored(how, player.id, false).then(reopen))),
      ),
    );
  const all = [...rows("muted", "Unmute"), ...rows("blocked", "Unblock")];
  const title = "Muted and blocked";
  return [
    acts.map(notice),
    all.length > 0 && h("section.stacked", { "aria-label": title }, h("h2", title), h("ul.rows", all)),
  ];
}

export const untilWhen = (endTime) => (endTime ? `until ${when(endTime)}` : "for good");

/** In place of the player's own page. */
export function bannedPage(refusal, { reopen }) {
  const leave = () =>
    confirmed("Sign out this device", "To come back after the ban, you will need to sign in again.", () =>
      signOut().then(reopen),
    );
  return plainPage(
    h("h1", "You are banned"),
    h("p.notice.bad", { role: "alert" }, h("bdi", refusal.message)),
    h(
      "p",
      `To appeal, or to have your data exported or deleted, give the host your id: ${currentPlayer().id}`,
    ),
    h(".row", button("Sign out this device", leave)),
  );
}
