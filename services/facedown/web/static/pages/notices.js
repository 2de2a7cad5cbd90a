// What stands above a live table: the connection, what the checks have found, and what the seat should know.

import { isUnread } from "../client/rulings.js";
import { attempt } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button } from "../ui/widgets.js";
import { rulingNotice } from "./disputes.js";
import { lostSeatNotice } from "./lost-seat.js";

const status = (text, action) => h("p.notice", { role: "status" }, h("span", text), action);

export function notices({ session, draw, rulings, dismissed }) {
  const { connected, checks, player, update, table, signer } = session;
  const isInPlay = player && update.view && !update.over;
  const back = () => attempt(() => session.send("TableService/ReturnToTable"));
  const caution = (text) => {
    const dismiss = () => {
      dismissed.add(text);
      draw();
    };
    return h("p.notice", { role: "alert" }, h("span", text), button("OK", dismiss, ".pill"));
  };
  return [
    !connected && status("The connection is lost. Trying again…"),
    [...checks.faults].map((fault) => h("p.notice.bad", { role: "alert" }, `Warning: ${fault}`)),
    [...checks.cautions].filter((text) => !dismissed.has(text)).map(caution),
    isInPlay &&
      signer.isLockedOut &&
      status(
        "Another device signs your moves. A move from this one replaces the seat's key, and the table is told.",
      ),
    isInPlay &&
      player.presence !== "PRESENCE_HERE" &&
      status(
        `You are away, so ${table.standIn ? "a bot" : "the table"} plays for you.`,
        button("I am back", back, ".primary"),
      ),
    lostSeatNotice({ session, dismissed, draw }),
    rulings.filter(isUnread).map((dispute) => rulingNotice(dispute, session.recordToken, draw)),
  ];
}
