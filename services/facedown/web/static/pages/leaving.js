// Leaving a table, and what becomes of the seat.

import { attempt, confirmed, openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, link } from "../ui/widgets.js";

export async function leave(session) {
  await session.leave();
  location.hash = "#/";
}

export function askToLeave(session) {
  const { state, players, standIn, rated } = session.table;
  const ask = (consequence) => confirmed("Leave the table", consequence, () => leave(session));
  const stays = ({ seat, bot, presence }) =>
    seat !== session.seating.seat && !bot && presence !== "PRESENCE_LEFT";
  if (state === "TABLE_STATE_OPEN") ask("Your seat will be free for someone else.");
  else if (!players.some(stays)) askTheLastPerson(session);
  else if (rated) ask("The table plays for you. Unless you are back by the end, you are rated last.");
  else
    ask(
      `${standIn ? "A bot" : "The table"} plays for you until you return. If everyone leaves, the game ends.`,
    );
}

/** The host closes a table that all its people have left. So to be able to return, one keeps the seat. */
function askTheLastPerson(session) {
  const { turnSeconds, standIn, rated } = session.table;
  const result = rated ? "it is rated by the order of leaving" : "it has no result";
  const meanwhile = turnSeconds
    ? `your clock keeps running, and then ${standIn ? "a bot" : "the table"} plays for you`
    : "the game waits for you";
  openDialog("Leave the table", () => [
    h("p", `No other person is here. If you step away, ${meanwhile}. The lobby leads back to it.`),
    h("p", `If you end the game, ${result}, and you cannot return.`),
    h(
      ".row",
      link("Step away", "#/", ".button.primary"),
      button("End the game", () => attempt(() => leave(session))),
    ),
  ]);
}
