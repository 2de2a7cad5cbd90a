// A table before its game: joining, inviting and filling it.

import { gameNamed } from "../client/host.js";
import { join } from "../client/joining.js";
import { currentPlayer, mustSignIn } from "../client/player.js";
import { adminToken } from "../client/storage.js";
import { cardBack, clock } from "../table/pieces.js";
import { attempt } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, form, link } from "../ui/widgets.js";
import { counted, listed } from "../ui/words.js";
import { botSelect, chosenBot, missingRevealCheckbox, myName, nameField } from "./choices.js";
import { leave } from "./leaving.js";
import { invitation } from "./links.js";
import { keptSeats } from "./reservations.js";
import { signInRoute } from "./sign-in.js";

export function waitingRoom(scene, page) {
  const { table, me } = scene;
  const { session } = page;
  const game = gameNamed(table.game);
  const free = table.players.filter(({ presence }) => presence === "PRESENCE_FREE");
  const kept = keptSeats(table, page.draw);
  const send = (rpc, fields, token) => attempt(() => session.send(`TableService/${rpc}`, fields, token));
  const remover = free.length > 0 && (session.owner || adminToken());
  const extra = (player) => {
    const { seat, name } = player;
    // Whoever comes next gets the first free seat, so it is the last ones that are shown as kept.
    const holder = free.includes(player) && kept[free.indexOf(player) - (free.length - kept.length)];
    if (holder) return h("small.kept", "Kept for ", h("bdi", holder.name));
    const remove = () => send("RemovePlayer", { seat }, remover);
    return (
      remover && name && seat !== me && button("Remove", remove, ".term", { "aria-label": `Remove ${name}` })
    );
  };
  const centre = [
    h(".deck", cardBack(), cardBack(), cardBack()),
    h("p", free.length ? `Waiting for ${counted(free.length, "more player")}` : "Shuffling…"),
  ];
  const fill = () => send("FillWithBots", { bot: chosenBot(game) }, session.owner);
  const content = [
    session.refusal && h("p.notice.bad", { role: "alert" }, session.refusal),
    !free.length ? shuffling(scene) : me ? inviting(table) : joining(table, free.length, kept, page),
    table.rated &&
      h("small", "This table is rated. Whoever has left or is away when its game ends is rated last."),
    kept.length > 0 &&
      h(
        "small",
        "Kept for ",
        h("bdi", listed(kept.map(({ name }) => name))),
        ", for another ",
        clock(table.reservedUntil),
      ),
    free.length > 0 &&
      (session.owner || me) &&
      h(
        ".actions",
        session.owner &&
          !table.rated && [
            button("Fill the free seats with bots", fill, ".action"),
            botSelect(game, { "aria-label": "Kind of bot" }),
          ],
        me && button("Leave the table", () => attempt(() => leave(session)), ".quiet"),
      ),
  ];
  return { content, centre, extra };
}

const startsAnyway = ({ strictDeal, players }) =>
  !strictDeal && players.every(({ entropyHash, allowMissingReveal }) => !entropyHash || allowMissingReveal);

function inviting(table) {
  if (table.reservedOnly) return h("p.question", "The others are on their way. Keep this page open.");
  const otherwise = startsAnyway(table) ? "the game starts without its help" : "the table closes";
  return [
    h("p.question", "Send your friends this link."),
    invitation(table.id),
    h(
      "small",
      `This page helps to shuffle when the last seat is taken. If it is not open then, ${otherwise}.`,
    ),
  ];
}

function joining(table, free, kept, { once, reopen }) {
  const isKept = kept.some(({ id }) => id === currentPlayer()?.id);
  const signIn = (label, classes) => link(label, signInRoute(), classes);
  if (!isKept && kept.length >= free)
    return [
      h("p.question", "Every free seat is kept for someone."),
      h(".actions", signIn("Is one yours? Sign in")),
    ];
  const question = h("p.question", isKept ? "A seat is kept for you." : "There is a seat for you.");
  if (mustSignIn()) return [question, h(".actions", signIn("Sign in to take it", ".button.action.primary"))];
  const sit = () => once(() => join(table, myName()).then(reopen));
  return [
    question,
    form(".row.joining", sit, nameField(), h("button.action.primary", { type: "submit" }, "Take a seat")),
    h(
      "small",
      "Or stay here, and watch. ",
      !currentPlayer() && signIn("Sign in, if you have played here before.", ".text"),
    ),
    !table.strictDeal && h("details", h("summary", "The shuffle"), missingRevealCheckbox()),
  ];
}

function shuffling(scene) {
  const owing = scene.table.players.filter(({ entropyHash, entropy }) => entropyHash && !entropy);
  const then = startsAnyway(scene.table) ? "the game starts anyway" : "the table closes";
  return [
    h("p.question", `The shuffle waits for ${listed(owing.map(({ seat }) => scene.name(seat)))}.`),
    h("small", `If that takes too long, ${then}.`),
  ];
}
