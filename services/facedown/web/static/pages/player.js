// This device's player: its name, its devices, its codes and its data.

import { newId } from "../client/bytes.js";
import { host, publicLink } from "../client/host.js";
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
import { confirmed, oneAtATime, openDialog, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, copyable, download, field, form } from "../ui/widgets.js";
import { when } from "../ui/words.js";
import { bannedPage, ownModeration } from "./other-people.js";
import { plainPage } from "./frame.js";
import { providerName, signInForms } from "./sign-in.js";

const METHODS = {
  created: "Made this player",
  recovery_code: "Signed in by the recovery code",
  link_code: "Signed in by a link code",
  jwt: "Signed in by your account",
};

const write = (rpc, fields) => callAsPlayer(`PlayerService/${rpc}`, { requestId: newId(), ...fields });

const section = (title, ...content) => h("section.stacked", { "aria-label": title }, h("h2", title), content);

export async function playerPage(given) {
  const page = { ...given, once: oneAtATime() };
  document.title = "Your player · Facedown";
  try {
    const { player, details = {} } = await callAsPlayer("PlayerService/GetPlayer", {});
    adoptName(player);
    const isSwitching = page.query.has("code");
    page.show(
      plainPage(
        h("h1", h("bdi", player.name)),
        h("small", `${details.linked ? "Player" : "Guest"} ${player.id}, since ${when(player.createTime)}`),
        isSwitching && switching(details, page),
        nameForm(player, page),
        !details.linked && recovery(page),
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
    const why = host.signIn.guests ? guests : "This host has no guests, so sign in to play.";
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

function recovery({ once }) {
  const make = () =>
    confirmed(
      "Make a recovery code",
      "Any recovery code that you have already will stop working.",
      async () => {
        const { recoveryCode } = await write("ReplaceRecoveryCode");
        openDialog("Your recovery code", () => [
          h("p", "Keep it somewhere safe: it is not shown again. Whoever has it can sign in as you."),
          copyable("Recovery code", recoveryCode, () => toast("The code is copied.")),
        ]);
      },
    );
  const linkUp = () => once(() => beginLogin({ link: true, then: "#/player" }));
  return section(
    "Keep this player",
    h("p", "A browser may forget you, as Safari does after a week away. A recovery code brings you back."),
    h(
      ".row",
      button("Make a recovery code", make, ".primary"),
      host.signIn.outsideLogin && button(`Link to your account at ${providerName()}`, linkUp),
    ),
  );
}

function devices({ devices: all = [], linked }, { once, reopen }) {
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
        : "To come back, you will need your recovery code or another device that is signed in.",
      () => signOut().then(reopen),
    );
  return section(
    "Devices",
    h("ul.rows", all.map(row)),
    h(
      ".row",
      button("Link a device", () => once(showLinkCode)),
      button("Sign out other devices", others),
      button("Sign out this device", own),
    ),
  );
}

async function showLinkCode() {
  const { linkCode } = await write("CreateLinkCode");
  openDialog("Link a device", () => [
    h("p", "On the other device, press Sign in and type this code. It works once, for ten minutes."),
    h("p.code", linkCode),
    h("p", "Or open this link there."),
    copyable("Sign-in link", publicLink(`#/player?code=${linkCode}`), () => toast("The link is copied.")),
  ]);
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
