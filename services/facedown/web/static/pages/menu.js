// The dialogs of a live table: its rules, and its menu.

import { gameTitle } from "../client/host.js";
import { sitWithToken } from "../client/joining.js";
import { savePreferences, preferences } from "../client/storage.js";
import { attempt, confirmed, openDialog, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, copyable, field, form } from "../ui/widgets.js";
import { capital, plain } from "../ui/words.js";
import { invitation } from "./waiting-room.js";
import { downloadReceipt } from "./records.js";

const PASSING = [
  [
    "delay",
    "Pass after a moment, unless I hold",
    "The moment is the same whatever you hold, so it tells nothing.",
  ],
  [
    "at-once",
    "Pass at once when I have nothing to play",
    "Quicker, but a tell: when you pause, the others know that you can play.",
  ],
  ["never", "Never pass for me", "Each window waits for you, until its clock runs out."],
];

export function openGuide({ table, display, options, glossary }) {
  const settings = Object.entries(options).filter(([, value]) => typeof value !== "object");
  const setting = ([name, value]) => `${plain(name.replace(/[A-Z]/g, "-$&")).toLowerCase()}: ${value}`;
  const kinds = [...new Set(glossary.map(({ kind }) => kind))];
  const terms = (kind) =>
    glossary.filter((term) => term.kind === kind).map((term) => [h("dt", term.title), h("dd", term.rule)]);
  openDialog(gameTitle(table.game), () => [
    display.guide.map((paragraph) => h("p", paragraph)),
    h("p", h("small", `At this table, ${settings.map(setting).join(" · ")}`)),
    kinds.map((kind) => h("details", h("summary", `${capital(kind)}s`), h("dl", terms(kind)))),
  ]);
}

export function openMenu(scene, page) {
  const { session } = page;
  const isOn = !scene.update.over;
  openDialog("This table", (dialog) => [
    h("section", h("h3", "Its link"), invitation(session.tableId)),
    session.seating && scene.display.hasWindows(scene) && passingSetting(page),
    session.seating ? seatTools(page, isOn) : tokenForm(page),
    session.owner && isOn && ownerTools(scene, session, dialog),
  ]);
}

function passingSetting({ draw }) {
  const one = ([passing, label, help]) => {
    const onchange = () => {
      savePreferences({ passing });
      draw();
    };
    const input = h("input", {
      type: "radio",
      name: "passing",
      checked: preferences().passing === passing,
      onchange,
    });
    return h("label.check", input, h("span", label, h("small", help)));
  };
  return h("fieldset", h("legend", "Windows and reactions"), PASSING.map(one));
}

function showToken(token, advice) {
  openDialog("Seat token", () => [
    h("p", `${advice} Whoever has it plays the seat and sees its cards.`),
    copyable("Seat token", token, () => toast("The token is copied.")),
  ]);
}

function seatTools({ session }, isOn) {
  const leave = () =>
    confirmed(
      "Leave the table",
      session.update.view
        ? "The table will play for you until you return."
        : "Your seat will be free for someone else.",
      async () => {
        await session.send("TableService/LeaveTable");
        location.hash = "#/";
      },
    );
  const move = () =>
    showToken(
      session.seating.token,
      "On the other device, open this table's link and paste this token into its menu.",
    );
  return h(
    "section",
    h("h3", "Your seat"),
    h(
      ".row",
      button("Save receipt", () => attempt(() => downloadReceipt(session))),
      button("Play on another device", move),
      isOn && button("Leave the table", leave),
    ),
  );
}

function tokenForm({ session, reopen }) {
  const sit = ({ token }) => attempt(() => sitWithToken(session.tableId, token.trim()).then(reopen));
  const input = h("input", { name: "token", type: "password", required: true, autocomplete: "off" });
  return h(
    "section",
    h("h3", "Have a seat here already?"),
    form(".row.joining", sit, field("Seat token", input), h("button", { type: "submit" }, "Sit down")),
  );
}

function ownerTools(scene, session, dialog) {
  const asOwner = (rpc, fields) => session.send(`TableService/${rpc}`, fields, session.owner);
  const reissue = (seat) =>
    confirmed(
      "Make a new token",
      `The token that ${scene.name(seat)} has now will stop working, and the table will be told.`,
      async () => {
        const { token } = await asOwner("ReissueToken", { seat });
        showToken(token, `Give this to ${scene.name(seat)}, to paste into this table's menu.`);
      },
    );
  const close = () =>
    confirmed("Close the table", "The game ends for everyone, without a result.", () =>
      asOwner("CloseTable").then(dialog.close),
    );
  const others = scene.table.players.filter(({ name, bot, seat }) => name && !bot && seat !== scene.me);
  return h(
    "section",
    h("h3", "As its owner"),
    h(
      ".row",
      others.map(({ seat }) => button(`New token for ${scene.name(seat)}`, () => reissue(seat))),
      button("Close the table", close),
    ),
  );
}
