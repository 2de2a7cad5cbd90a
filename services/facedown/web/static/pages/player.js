// This device's player: its name, its devices, its codes and its data.

import { newId } from "../client/bytes.js";
import { host } from "../client/host.js";
import { beginLogin } from "../client/openid.js";
import {
  SignedOut,
  adoptName,
  callAsPlayer,
  currentPlayer,
  deletePlayer,
  rename,
  signOut,
} from "../client/player.js";
import { confirmed, oneAtATime, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, copyable, download, field, form, link } from "../ui/widgets.js";
import { when } from "../ui/words.js";
import { bannedPage, ownModeration } from "./other-people.js";
import { plainPage } from "./frame.js";
import { linkDevice } from "./other-devices.js";
import { makeRecoveryCode } from "./recovery.js";
import { providerName, routeAfter, signInForms } from "./sign-in.js";

const METHODS = {
  created: "Made this player",
  recovery_code: "Signed in by the recovery code",
  link_code: "Signed in by a link code",
  jwt: "Signed in by your account",
};

const write = (rpc, fields) => callAsPlayer(`PlayerService/${rpc}`, { requestId: newId(), ...fields });

const section = (title, ...content) => h("section.stacked", { "aria-label": title }, h("h2", title), content);

/** Reads the player again when a dialog is closed. */
const afterwards = (page) => (dialog) =>
  dialog.signal.addEventListener("abort", page.reopen, { signal: page.signal });

export async function playerPage(given) {
  const page = { ...given, once: oneAtATime() };
  document.title = "Your player · Facedown";
  try {
    const { player, details = {} } = await callAsPlayer("PlayerService/GetPlayer", {});
    adoptName(player);
    if (page.query.get("as") === player.id) return location.replace(routeAfter(page.query));
    const isSwitching = page.query.has("code");
    page.show(
      plainPage(
        h("h1", h("bdi", player.name)),
        h("small", `${details.linked ? "Player" : "Guest"} since ${when(player.createTime)}`),
        link("Your games and ratings", `#/player/${player.id}`),
        isSwitching && switching(details, page),
        nameForm(player, page),
        identity(player),
        !details.linked && recovery(details, page),
        devices(details, page),
        await ownModeration(page),
        data(player, page),
        !isSwitching && switching(details, page),
      ),
    );
  } catch (error) {
    if (error.reason === "BANNED") return page.show(bannedPage(error, page));
    if (!(error instanceof SignedOut)) throw error;
    const guests = "You need no account to play: your first table makes you a guest, kept in this browser.";
    const usual = host.signIn.guests ? guests : "This host has no guests, so sign in to play.";
    const why = page.query.has("code")
      ? "This code signs you in as the player on whose device it was made."
      : usual;
    page.show(plainPage(h("h1", "Sign in"), h("p", why), signInForms(page)));
  }
}

function nameForm({ name }, { once, reopen }) {
  const input = h("input", {
    name: "name",
    value: name,
    required: true,
    maxlength: 40,
    autocomplete: "nickname",
  });
  const save = (fields) => once(() => rename(fields.name).then(reopen));
  return form(
    ".row.joining.wide",
    save,
    field("Your name", input),
    h("button", { type: "submit" }, "Rename"),
  );
}

const identity = ({ id }) =>
  section(
    "Your player id",
    h("p", "It is no secret. With it, a friend can keep a seat for you."),
    copyable("Player id", id, () => toast("The id is copied.")),
  );

function recovery({ knowsRecoveryCode }, page) {
  const { once } = page;
  const make = () => makeRecoveryCode().then(afterwards(page));
  const replace = () =>
    confirmed("Make a new recovery code", "The one that you have will stop working.", make);
  const linkUp = () => once(() => beginLogin({ link: true, then: "#/player" }));
  return section(
    "Keep this player",
    h("p", "A browser may forget you, as Safari does after a week away. A recovery code brings you back."),
    h(
      ".row",
      knowsRecoveryCode
        ? button("Make a new recovery code", replace)
        : button("Make a recovery code", () => once(make), ".primary"),
      host.signIn.outsideLogin && button(`Link to your account at ${providerName()}`, linkUp),
    ),
  );
}

function devices({ devices: all = [], linked, knowsRecoveryCode }, page) {
  const { once, reopen } = page;
  const linkAnother = () => linkDevice("Link a device", "#/").then(afterwards(page));
  const row = ({ number, method, createTime, current }) =>
    h(
      "li",
      h(
        "div",
        h("b", current ? "This device" : `Device ${number}`),
        h("small", `${METHODS[method] ?? method} · ${when(createTime)}`),
      ),
    );
  const others = () =>
    confirmed(
      "Sign out other devices",
      `They lose your seats, as does any link to a seat, and your tables are told.${linked ? "" : " If someone else has your recovery code, make a new one first."}`,
      () => write("SignOut", { others: true }).then(reopen),
    );
  const own = () =>
    confirmed(
      "Sign out this device",
      linked
        ? "Your seats stay yours."
        : knowsRecoveryCode || all.length > 1
          ? "To come back, you will need your recovery code or another device that is signed in."
          : "You have made no recovery code and have no other device, so this player is lost for good.",
      () => signOut().then(reopen),
    );
  return section(
    "Devices",
    h("ul.rows", all.map(row)),
    h(
      ".row",
      button("Link a device", () => once(linkAnother)),
      button("Sign out other devices", others),
      button("Sign out this device", own),
    ),
  );
}

function data(player, { once }) {
  const erase = () =>
    confirmed(
      "Delete this player",
      "It cannot be undone. Every device is signed out, the host erases your name and chat from its tables, and this browser forgets your receipts. Moves stay in the records, and copies that others have saved are out of reach.",
      async () => {
        await deletePlayer();
        location.hash = "#/";
        toast("Your player is deleted.");
      },
    );
  return section(
    "Your data",
    h(
      ".row",
      button("Export", () => once(() => exportPlayer(player))),
      button("Delete this player", erase),
    ),
  );
}

export async function exportPlayer({ id }, ask = callAsPlayer) {
  const parts = [];
  let pageToken;
  do {
    const page = await ask("PlayerService/ExportPlayer", { pageToken });
    parts.push(page.lines ?? "");
    pageToken = page.nextPageToken;
  } while (pageToken);
  download(`player-${id}.jsonl`, parts);
}

const switching = ({ linked }, page) =>
  section(
    "Sign in as another player",
    h(
      "p",
      "That signs ",
      h("bdi", currentPlayer().name),
      " out here.",
      !linked && " Make a recovery code first, if you want this guest back.",
    ),
    signInForms(page),
  );
