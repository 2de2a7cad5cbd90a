// The list of tournaments, and setting one up.

import { call } from "../client/api.js";
import { newId } from "../client/bytes.js";
import { gameTitle, host } from "../client/host.js";
import { callAsPlayer, currentPlayer, mustSignIn, playerNamed } from "../client/player.js";
import { poll } from "../client/polling.js";
import { adminToken, keepAdminToken } from "../client/storage.js";
import { displayOf } from "../table/scene.js";
import { attempt, oneAtATime, openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, checkbox, field, form, link, select } from "../ui/widgets.js";
import { counted, range } from "../ui/words.js";
import { myName, nameField } from "./choices.js";
import { bar } from "./frame.js";
import { gameFields } from "./game-fields.js";
import { signInRoute } from "./sign-in.js";
import { stateOf, titleOf } from "./standings.js";

const REFRESH_MILLIS = 10_000;
const PAGE_SIZE = 50;
const CLOCKS = [
  [20, "20 seconds"],
  [60, "1 minute"],
  [180, "3 minutes"],
];
const PAUSES = [
  [20, "20 seconds"],
  [120, "2 minutes"],
  [600, "10 minutes"],
];

export function tournamentsPage({ signal, show }) {
  const lists = { mine: undefined, listed: undefined };
  const draw = () =>
    show(
      bar(""),
      h(
        "main.lobby",
        h(
          ".welcome",
          h("div", h("h1", "Tournaments"), h("p", "A set number of rounds. Nobody is knocked out.")),
          mustSignIn()
            ? link("Sign in to make one", signInRoute())
            : button("New tournament…", openNewTournament, ".primary"),
        ),
        lists.mine?.length > 0 && h("section", h("h2", "Yours"), rows(lists.mine)),
        h("section", h("h2", "Open to anyone"), rows(lists.listed)),
      ),
    );
  const refresh = async () => {
    const [rpc, pageSize] = ["ClubService/ListTournaments", PAGE_SIZE];
    lists.listed = (await call(rpc, { pageSize })).tournaments ?? [];
    if (currentPlayer()) lists.mine = (await callAsPlayer(rpc, { mine: true, pageSize })).tournaments;
  };
  document.title = "Tournaments · Facedown";
  draw();
  poll(() => attempt(refresh).then(draw), REFRESH_MILLIS, signal);
}

function rows(tournaments) {
  if (!tournaments?.length) return h("p.empty", tournaments ? "None at the moment." : "Looking…");
  const row = (each) => {
    const about = [gameTitle(each.game), counted(each.players ?? 0, "player"), stateOf(each)].join(" · ");
    const open = link("Open", `#/tournament/${each.id}`);
    return h("li", { key: each.id }, h("div", h("b", h("bdi", titleOf(each))), h("small", about)), open);
  };
  return h("ul.rows", tournaments.map(row));
}

function openNewTournament() {
  const [{ name: game }] = host.games;
  const { seats } = displayOf(game);
  const request = { game, seats, preset: "", rounds: 3, turnSeconds: 60, pauseSeconds: 20, rated: true };
  const once = oneAtATime();
  let plays = true;

  async function create({ title, start, admin }) {
    if (admin) keepAdminToken(admin.trim());
    await playerNamed(myName());
    const whole = { ...request, title, startTime: start ? new Date(start) : undefined, requestId: newId() };
    const { tournament } = await callAsPlayer("ClubService/CreateTournament", whole, adminToken());
    try {
      if (plays) await callAsPlayer("ClubService/JoinTournament", { tournamentId: tournament.id });
    } finally {
      location.hash = `#/tournament/${tournament.id}`;
    }
  }

  openDialog("New tournament", ({ draw }) => {
    const set = (key) => (value) => draw(Object.assign(request, { [key]: value }));
    const choose = (key, choices) => select(choices, request[key], set(key));
    const rounds = range(1, 20).map((count) => [count, String(count)]);
    return form(
      ".stacked",
      (fields) => once(() => create(fields)),
      field("Title", h("input", { name: "title", maxlength: 80, autocomplete: "off" })),
      h(
        ".fields",
        gameFields(request, "Seats, at most", draw),
        field("Rounds", choose("rounds", rounds)),
        field("Time for a turn", choose("turnSeconds", CLOCKS)),
        field("Between rounds", choose("pauseSeconds", PAUSES)),
      ),
      field(
        "Start",
        h("input", { name: "start", type: "datetime-local" }),
        "Leave it empty to give the word yourself.",
      ),
      checkbox("Rated", request.rated, set("rated")),
      checkbox("List it, so that anyone may sign up", Boolean(request.listed), set("listed")),
      checkbox("I play too", plays, (checked) => (plays = checked)),
      !currentPlayer() && nameField(),
      host.createNeedsAdmin &&
        field(
          "Admin token",
          h("input", { name: "admin", type: "password", required: true, value: adminToken() }),
          "On this host, only the admin opens tournaments.",
        ),
      h("button.primary", { type: "submit" }, "Open the tournament"),
    );
  });
}
