// Who can open a replay: sharing one, and telling a visitor why one stays shut.

import { call } from "../client/api.js";
import { openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { link } from "../ui/widgets.js";
import { plainPage } from "./frame.js";
import { copyableLink, loopbackWarning } from "./links.js";
import { opened, recordPicker } from "./records.js";
import { signInRoute } from "./sign-in.js";

export const replayRoute = (tableId, query) =>
  `#/replay/${tableId}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;

export async function share({ page, recording, token, seq, viewer }) {
  const { shareToken } = recording.table.openRecord
    ? {}
    : await call("AuditService/ShareRecord", { tableId: page.id }, token);
  openDialog("Link to this moment", () => [
    h(
      "p",
      "Anyone with this link sees the whole game, with all cards and the chat. It cannot be taken back.",
    ),
    copyableLink("Link", replayRoute(page.id, { at: seq, as: viewer, share: shareToken })),
    loopbackWarning(),
  ]);
}

/** Throws the refusal again if it has nothing to add. */
export function refusalPage(refusal, { id, query }) {
  const page = (title, why, ...ways) =>
    plainPage(h("h1", title), h("p", { role: "alert" }, why), ways, link("Back to the lobby", "#/"));
  if (!id && !refusal.retryable) return page(h("bdi", opened.name), refusal.message, recordPicker());
  if (refusal.reason === "WRONG_STATE")
    return page(
      "This game is still in play",
      "A replay shows every card, so it opens when the game has ended.",
      link("Go to the table", `#/table/${id}`, ".button.primary"),
    );
  if (!["MISSING_TOKEN", "WRONG_TOKEN", "NOT_ALLOWED"].includes(refusal.reason)) throw refusal;
  if (query.get("share"))
    return page("This link does not work", "It is cut short or garbled. Copy it again.");
  return page(
    "This replay is for its players",
    "Once the game has ended, ask one of them to press Share in the replay, and to send you that link.",
    link("Sign in, if you played", signInRoute(), ".button.primary"),
  );
}
