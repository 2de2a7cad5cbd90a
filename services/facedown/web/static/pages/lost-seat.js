// Telling a browser that had a seat why it now only watches.

import { savedTable } from "../client/storage.js";
import { h } from "../ui/dom.js";
import { button, link } from "../ui/widgets.js";
import { signInRoute } from "./sign-in.js";

export function lostSeatNotice({ session, dismissed, draw }) {
  const saved = savedTable(session.tableId);
  if (session.seating || !saved.seating || saved.seating.token || dismissed.has("lost seat")) return null;
  const [why, remedy] = explanation(saved, session);
  const dismiss = () => {
    dismissed.add("lost seat");
    draw();
  };
  return h("p.notice", { role: "alert" }, h("span", why, " "), remedy ?? button("OK", dismiss, ".pill"));
}

function explanation({ playerId, seating }, { table, story }) {
  if (seating.playerId && table.players.some((each) => each.playerId === seating.playerId)) {
    const why = playerId ? "This device has been signed out." : "The link to your seat no longer works.";
    return [why, link("Sign in", signInRoute(), ".button.pill")];
  }
  const isAbout = ({ kind, seat }) => seat === seating.seat && ["reissued", "removed"].includes(kind);
  if (story.findLast(isAbout)?.kind !== "reissued") return ["You no longer have a seat at this table."];
  return [
    "The owner has replaced your seat's token. To play on, ask for the new one and paste it in the menu.",
  ];
}
