// Carrying on at another device: as the player, by a code; or at one seat, by its link.

import { newId } from "../client/bytes.js";
import { publicLink } from "../client/host.js";
import { seatRoute } from "../client/joining.js";
import { callAsPlayer, currentPlayer } from "../client/player.js";
import { poll } from "../client/polling.js";
import { attempt, openDialog, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, copyable } from "../ui/widgets.js";
import { copyableLink, loopbackWarning } from "./links.js";
import { qrCode } from "./qr-code.js";

const POLL_MILLIS = 2000;
const CODE_LASTS_MILLIS = 600_000;

async function newestDevice() {
  const { details } = await callAsPlayer("PlayerService/GetPlayer", {});
  return details.devices.at(-1).number;
}

/** Shows a code that signs another device in, which `then` goes to that route. It returns the dialog. */
export async function linkDevice(title, then, more) {
  const before = await newestDevice();
  const ends = Date.now() + CODE_LASTS_MILLIS;
  const { linkCode } = await callAsPlayer("PlayerService/CreateLinkCode", { requestId: newId() });
  const route = `#/player?${new URLSearchParams({ code: linkCode, as: currentPlayer().id, then })}`;
  const code = await qrCode(publicLink(route));
  let isUsed = false;
  const dialog = openDialog(title, ({ close }) => {
    const again = () => attempt(() => linkDevice(title, then, more).then(close));
    if (isUsed) return h("p.notice.good", { role: "status" }, "The other device is signed in.");
    if (Date.now() > ends) return [h("p", "The code has run out."), h(".row", button("Make another", again))];
    return [
      h("p", "Scan this with the other device, or press Sign in there and type the code."),
      code,
      h("p.code", linkCode),
      h("small", "It works once, for ten minutes. Whoever uses it is you, with your seats and your tables."),
      copyableLink("Sign-in link", route),
      loopbackWarning(),
      more,
    ];
  });
  const look = async () => {
    isUsed ||= (await newestDevice().catch(() => before)) > before;
    dialog.draw();
  };
  poll(look, POLL_MILLIS, dialog.signal);
  return dialog;
}

/** The seat's link holds its private key, so it gets no QR code. */
export async function moveSeat({ tableId, seating }) {
  const title = "Play on another device";
  const byLink = [
    h("p", "Whoever opens this link plays the seat, signs with its key and sees its cards."),
    copyableLink("Seat link", seatRoute(tableId, seating)),
    h("small", "A program needs only the token."),
    copyable("Seat token", seating.token, () => toast("The token is copied.")),
  ];
  if (!seating.playerId || seating.playerId !== currentPlayer()?.id) return openDialog(title, () => byLink);
  return linkDevice(title, `#/table/${tableId}`, [
    seating.privateKey && h("small", "Its first move sets a new key for the seat, and the table is told."),
    h("details", h("summary", "Move only this seat, with its key"), byLink),
  ]);
}
