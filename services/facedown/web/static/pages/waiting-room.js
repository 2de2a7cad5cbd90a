// A table before its game: joining, inviting and filling it.

import { publicLink } from "../client/host.js";
import { join } from "../client/joining.js";
import { cardBack } from "../table/pieces.js";
import { attempt, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, copyable, form } from "../ui/widgets.js";
import { counted, listed } from "../ui/words.js";
import { myName, nameField } from "./lobby.js";

const LOOPBACK = /^https?:\/\/(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)[:/]/;

export function invitation(tableId) {
  const address = publicLink(`#/table/${tableId}`);
  return [
    copyable("Invite link", address, () => toast("The link is copied.")),
    LOOPBACK.test(address) &&
      h(
        "small",
        "This link works only on this computer. For friends elsewhere, start the host with --host and --public-url.",
      ),
  ];
}

export function waitingRoom(scene, { session, reopen, once }) {
  const { table, me } = scene;
  const free = table.players.filter(({ presence }) => presence === "PRESENCE_FREE").length;
  const owing = table.players.filter(({ entropyHash, entropy }) => entropyHash && !entropy);
  const asOwner = (rpc, fields) => attempt(() => session.send(`TableService/${rpc}`, fields, session.owner));
  const sit = () => once(() => join(table, myName()).then(reopen));
  const removal = ({ seat, name }) =>
    session.owner &&
    free > 0 &&
    name &&
    seat !== me &&
    button("Remove", () => asOwner("RemovePlayer", { seat }), ".term", { "aria-label": `Remove ${name}` });
  const centre = [
    h(".deck", cardBack(), cardBack(), cardBack()),
    h("p", free ? `Waiting for ${counted(free, "more player")}` : "Shuffling…"),
  ];
  const joining = [
    h("p.question", "There is a seat for you."),
    form(".row.joining", sit, nameField(), h("button.action.primary", { type: "submit" }, "Take a seat")),
    h("small", "Or stay here, and watch."),
  ];
  const inviting = [
    h("p.question", "Send your friends this link."),
    invitation(table.id),
    h("small", "Come back to this page before the last seat is taken: your browser helps to shuffle."),
  ];
  const shuffling = h(
    "p.question",
    `The shuffle waits for ${listed(owing.map(({ seat }) => scene.name(seat)))}.`,
  );
  const content = [
    session.refusal && h("p.notice.bad", { role: "alert" }, session.refusal),
    free ? (me ? inviting : joining) : shuffling,
    session.owner &&
      free > 0 &&
      h(
        ".actions",
        button("Fill the free seats with bots", () => asOwner("FillWithBots"), ".action"),
      ),
  ];
  return { content, centre, extra: removal };
}
