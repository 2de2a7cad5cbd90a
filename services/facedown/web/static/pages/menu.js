// The dialogs of a live table: its rules, and its menu.

import { gameTitle } from "../client/host.js";
import { sitWith } from "../client/joining.js";
import { attempt, confirmed, openDialog, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, copyable, field, form } from "../ui/widgets.js";
import { capital, plain } from "../ui/words.js";
import { peopleAtTable } from "./other-people.js";
import { askToLeave } from "./leaving.js";
import { invitation } from "./links.js";
import { moveSeat } from "./other-devices.js";
import { downloadReceipt } from "./records.js";
import { tableSettings } from "./table-settings.js";

export function openGuide({ table, display, options, glossary }) {
  const settings = Object.entries(options).filter(([, value]) => typeof value !== "object");
  const setting = ([name, value]) => `${plain(name.replace(/[A-Z]/g, "-$&")).toLowerCase()}: ${value}`;
  const kinds = [...new Set(glossary.map(({ kind }) => kind))];
  const terms = (kind) =>
    glossary.filter((term) => term.kind === kind).map((term) => [h("dt", term.title), h("dd", term.rule)]);
  openDialog(gameTitle(table.game), () => [
    display.guide.map((paragraph) => h("p", paragraph)),
    settings.length > 0 && h("p", h("small", `At this table, ${settings.map(setting).join(" · ")}`)),
    kinds.map((kind) => h("details", h("summary", `${capital(kind)}s`), h("dl", terms(kind)))),
  ]);
}

export function openMenu(scene, page) {
  const { session } = page;
  const isOn = !scene.update.over;
  openDialog("This table", (dialog) => [
    h("section", h("h3", "Its link"), invitation(session.tableId)),
    session.seating && isOn && tableSettings(scene, page, dialog),
    session.seating ? seatTools(page, isOn) : tokenForm(page),
    session.owner && isOn && !(scene.table.rated && scene.view) && ownerTools(scene, session, dialog),
    peopleAtTable(scene, page, dialog),
  ]);
}

function showToken(token, name) {
  openDialog("Seat token", () => [
    h(
      "p",
      `Give this to ${name}, to paste into this table's menu. Whoever has it plays the seat and sees its cards.`,
    ),
    copyable("Seat token", token, () => toast("The token is copied.")),
  ]);
}

function seatTools({ session }, isOn) {
  const mayLeave = isOn && session.player?.presence !== "PRESENCE_LEFT";
  return h(
    "section",
    h("h3", "Your seat"),
    h(
      ".row",
      button("Save receipt", () => attempt(() => downloadReceipt(session))),
      button("Play on another device", () => attempt(() => moveSeat(session))),
      mayLeave && button("Leave the table", () => askToLeave(session)),
    ),
  );
}

/** The query of a seat's link, or its like for a bare token. */
const queryOf = (text) => new URLSearchParams(text.includes("?") ? text.split("?").at(-1) : { token: text });

function tokenForm({ session, reopen }) {
  const sit = ({ token }) => attempt(() => sitWith(session.tableId, queryOf(token.trim())).then(reopen));
  const input = h("input", { name: "token", type: "password", required: true, autocomplete: "off" });
  return h(
    "section",
    h("h3", "Have a seat here already?"),
    form(
      ".row.joining",
      sit,
      field("Seat token or link", input),
      h("button", { type: "submit" }, "Sit down"),
    ),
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
        showToken(token, scene.name(seat));
      },
    );
  const close = () =>
    confirmed("Close the table", "The game ends for everyone, without a result.", () =>
      asOwner("CloseTable").then(dialog.close),
    );
  // A seat with a player or a key is its holder's alone.
  const others = scene.table.players.filter(
    ({ name, bot, seat, playerId, publicKey }) =>
      name && !bot && !playerId && !publicKey && seat !== scene.me,
  );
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
