// Finding a game with strangers: choosing what to wait for, and waiting.

import { gameNamed, host } from "../client/host.js";
import { matchmake, takeSeat } from "../client/matches.js";
import { currentPlayer, mustSignIn, playerNamed } from "../client/player.js";
import { preferences, savePreferences } from "../client/storage.js";
import { cardBack } from "../table/pieces.js";
import { displayOf } from "../table/scene.js";
import { oneAtATime } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, checkbox, field, form, link, select } from "../ui/widgets.js";
import { myName, nameField } from "./choices.js";
import { plainPage } from "./frame.js";
import { gameFields } from "./game-fields.js";
import { signInRoute } from "./sign-in.js";

const BOTS_AFTER = [
  [0, "Never"],
  [10, "After 10 seconds"],
  [30, "After 30 seconds"],
  [120, "After 2 minutes"],
];

let resumed; // a search that is to start at once. It is not in the address, so that Back starts none.

/** Goes back to the queue, after a match to which somebody did not come. */
export function searchAgain(wish) {
  resumed = wish;
  location.replace(`#/find/${wish.game}`);
}

export async function findPage({ id, signal, show }) {
  const game = gameNamed(id) ?? host.games[0];
  const usual = { seats: displayOf(game.name).seats, preset: "", rated: false, botsAfterSeconds: 0 };
  const wish = { ...usual, ...preferences().searches?.[game.name], game: game.name, ...resumed };
  const once = oneAtATime();
  let search, fault;
  const draw = () => {
    document.title = `${search ? "Looking for a game" : "Find a game"} · Facedown`;
    show(plainPage(search ? waiting(wish, search) : choosing(wish, fault, draw, () => once(run))));
  };

  async function run(isAtFront = false) {
    const stopping = new AbortController();
    const stop = () => stopping.abort();
    signal.addEventListener("abort", stop, { signal: stopping.signal });
    savePreferences({ searches: { ...preferences().searches, [wish.game]: wish } });
    [search, fault] = [{ stop, isAtFront }, undefined];
    try {
      await playerNamed(myName());
      draw();
      while (!stopping.signal.aborted) {
        for await (const { waiting, tableId, away } of matchmake(wish, stopping.signal)) {
          if (tableId && (await takeSeat(tableId, { search: wish })))
            return void (signal.aborted || (location.hash = `#/table/${tableId}`));
          Object.assign(search, { waiting, away });
          draw();
        }
      }
    } catch (error) {
      fault = error.message;
    }
    search = undefined;
    if (!signal.aborted) draw();
  }

  if (!host.matchmaking) throw new Error("This host has no matchmaking.");
  draw();
  if (resumed) once(() => run(true));
  resumed = undefined;
}

function choosing(wish, fault, draw, start) {
  const set = (key) => (value) => {
    wish[key] = value;
    draw();
  };
  return [
    h("h1", "Find a game"),
    fault && h("p.notice.bad", { role: "alert" }, fault),
    mustSignIn()
      ? link("Sign in to play", signInRoute(), ".button.primary")
      : form(
          ".stacked",
          start,
          h(
            ".fields",
            gameFields(wish, "Seats", draw),
            field("Fill up with bots", select(BOTS_AFTER, wish.botsAfterSeconds, set("botsAfterSeconds"))),
          ),
          checkbox(["Rated", h("small", "A game with bots never is.")], wish.rated, set("rated")),
          !currentPlayer() && nameField(),
          h("button.primary", { type: "submit" }, "Start looking"),
          h("small", "You meet those who ask for the same, nearest ratings first."),
        ),
  ];
}

function waiting({ game, seats, preset, rated, botsAfterSeconds }, { waiting, away, isAtFront, stop }) {
  const about = [gameNamed(game).title, preset, `${seats} seats`, rated ? "rated" : "unrated"];
  const others = waiting > 1 ? `You and ${waiting - 1} more are waiting.` : "You are the only one waiting.";
  return h(
    `.searching.${displayOf(game).theme}`,
    h("h1", "Looking for a game…"),
    h(".deck", { "aria-hidden": true }, cardBack(), cardBack(), cardBack()),
    h("p", about.filter(Boolean).join(" · ")),
    isAtFront && h("p.notice", "Somebody did not come, so you are back at the front of the queue."),
    h("p", { role: "status" }, away ? "The host cannot be reached. Trying again…" : waiting && others),
    h(
      "small",
      botsAfterSeconds > 0 && `Bots take the free seats after ${botsAfterSeconds} seconds. `,
      "Keep this page open: it takes your seat for you.",
    ),
    button("Stop looking", stop),
  );
}
