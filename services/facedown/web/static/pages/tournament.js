// One tournament: signing up, the live standings, and the way to each next table.

import { call } from "../client/api.js";
import { hexOf, newId } from "../client/bytes.js";
import { gameTitle } from "../client/host.js";
import { takeSeat, wasTakenTo, watchTournament } from "../client/matches.js";
import { callAsPlayer, currentPlayer, mustSignIn, playerNamed } from "../client/player.js";
import { adminToken } from "../client/storage.js";
import { runClocks, showClocks } from "../table/pieces.js";
import { attempt, confirmed, oneAtATime } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, form, link } from "../ui/widgets.js";
import { counted } from "../ui/words.js";
import { myName, nameField } from "./choices.js";
import { bar } from "./frame.js";
import { copyableLink, loopbackWarning } from "./links.js";
import { signInRoute } from "./sign-in.js";
import { hasEnded, isOpen, nameOf, progress, standingsTable, titleOf } from "./standings.js";

const LEADERS = 50; // standings in a message of the stream

export async function tournamentPage({ id, signal, show, reopen }) {
  const once = oneAtATime();
  const page = { id, reopen, once, draw, goTo, showAll };
  let latest, isAway;

  function draw() {
    if (!latest || signal.aborted) return;
    document.title = `${titleOf(latest.tournament)} · Facedown`;
    const away = isAway && h("p.notice.bad", { role: "status" }, "The host cannot be reached. Trying again…");
    show(
      bar("", link("Tournaments", "#/tournaments", ".button.quiet")),
      h("main.lobby", away, content(latest, page)),
    );
    showClocks();
  }

  async function goTo(tableId) {
    if ((await takeSeat(tableId)) && !signal.aborted) location.hash = `#/table/${tableId}`;
  }

  async function showAll() {
    page.all = (await call("ClubService/GetTournament", { tournamentId: id })).standings;
    draw();
  }

  runClocks(signal);
  for await (const message of watchTournament(id, signal)) {
    isAway = message.away;
    if (!isAway) latest = message;
    draw();
    if (message.tableId && !wasTakenTo(message.tableId)) await attempt(() => goTo(message.tableId));
    else if (page.all && !isAway) await attempt(showAll);
  }
}

function content({ tournament, standings = [], own, tableId }, page) {
  const { game, preset, seats, fewestSeats, rounds, rated, organiser, players = 0 } = tournament;
  const sizes = [...new Set([fewestSeats, seats])].join(" to ");
  const about = [gameTitle(game), preset, counted(rounds, "round"), `tables of ${sizes}`, rated && "rated"];
  const isOrganiser = (organiser && organiser.id === currentPlayer()?.id) || adminToken();
  const mayDirect = isOrganiser && !hasEnded(tournament);
  const shown = [...(page.all ?? standings)];
  if (own && !shown.some(({ player }) => player.id === own.player.id))
    shown.push({ ...own, player: { ...own.player, name: currentPlayer()?.name } });
  const tool = (standing) => mayDirect && removeButton(standing, page);
  return [
    h(
      ".welcome",
      h(
        "div",
        h("h1.cup-title", h("bdi", titleOf(tournament))),
        h(
          "p",
          about.filter(Boolean).join(" · "),
          organiser?.name && [" · organised by ", h("bdi", organiser.name)],
        ),
      ),
    ),
    h(
      "section.stacked.cup-entry",
      h("h2", progress(tournament)),
      ownPart(tournament, own, tableId, page),
      mayDirect && directing(tournament, page),
      isOpen(tournament) && [copyableLink("Invite link", `#/tournament/${page.id}`), loopbackWarning()],
    ),
    h(
      "section.stacked",
      h("h2", tournament.round ? "Standings" : `${counted(players, "player")} signed up`),
      tournament.round
        ? standingsTable(tournament, shown, own?.player.id, tool)
        : h(
            "ul.entrants",
            shown.map((each) => h("li", { key: each.player.id }, h("bdi", nameOf(each.player)), tool(each))),
          ),
      !page.all &&
        standings.length === LEADERS &&
        h(
          ".row",
          button("Show everyone", () => attempt(page.showAll)),
        ),
      rules(tournament),
    ),
  ];
}

function send(rpc, { id }, fields = {}, token = undefined) {
  const request = { tournamentId: id, requestId: newId(), ...fields };
  return (token ? call : callAsPlayer)(`ClubService/${rpc}`, request, token);
}

function ownPart(tournament, own, tableId, page) {
  const hasRoundsLeft = !hasEnded(tournament) && (tournament.round ?? 0) < tournament.rounds;
  const go = tableId && button("Go to your table", () => page.once(() => page.goTo(tableId)), ".primary");
  if (!hasRoundsLeft) return [own?.scores && h("p", `You are number ${own.rank}.`), go && h(".row", go)];
  if (own && !own.withdrawn) {
    const consequence = "You keep your points, and may come back for a later round.";
    const leave = () => send("LeaveTournament", page);
    const ask = () =>
      isOpen(tournament) ? page.once(leave) : confirmed("Leave the tournament", consequence, leave);
    const rests = tournament.tablesPending && ["bye", "walkover"].includes(own.scores?.at(-1).kind);
    return [
      h(
        "p",
        rests && "You sit this round out, for a point. ",
        "You are in. Keep this page open: it takes you to each table.",
      ),
      h(".row", go, button("Leave the tournament", ask)),
    ];
  }
  if (own?.withdrawn === "removed") return h("p", "The organiser has removed you.");
  if (mustSignIn()) return h(".row", link("Sign in to play", signInRoute(), ".button.primary"));
  const signUp = async () => {
    await playerNamed(myName());
    await send("JoinTournament", page);
    page.reopen(); // its stream may have been opened without a player
  };
  return [
    own?.withdrawn === "absent" &&
      h("p.notice", "You missed your table, so you are not drawn until you come back."),
    form(
      ".row.joining",
      () => page.once(signUp),
      !currentPlayer() && nameField(),
      h("button.primary", { type: "submit" }, own ? "Come back" : "Sign up"),
      go,
    ),
  ];
}

function directing(tournament, page) {
  const { players = 0, fewestSeats } = tournament;
  const start = () => page.once(() => send("StartTournament", page, {}, adminToken()));
  const cancel = () => send("CancelTournament", page, {}, adminToken());
  const consequence = "No more rounds are drawn. Games that have begun are played out.";
  return h(
    ".row",
    isOpen(tournament) && button("Start now", start, ".primary", { disabled: players < fewestSeats }),
    button("Cancel the tournament", () => confirmed("Cancel the tournament", consequence, cancel), ".quiet"),
    isOpen(tournament) && players < fewestSeats && h("small", `It takes ${fewestSeats} players to start.`),
  );
}

function removeButton({ player, withdrawn }, page) {
  if (withdrawn === "removed" || player.deleted || player.id === currentPlayer()?.id) return null;
  const remove = () => send("LeaveTournament", page, { playerId: player.id }, adminToken());
  const ask = () => confirmed("Remove the player", `${player.name} will not be able to come back.`, remove);
  return button("Remove", ask, ".quiet", { "aria-label": `Remove ${player.name}` });
}

function rules({ showUpSeconds, commitment, id }) {
  return h(
    "details.small-print",
    h("summary", "Points, tie-breaks and draws"),
    h(
      "p",
      "A game brings from 0 to 1 point: the share that you beat, of the players that you did not tie with. Whoever is gone at its end comes last. A bye or a walkover brings 1.",
    ),
    h("p", "Equal points are ranked by the mean points of the opponents, and then by fewer byes."),
    h(
      "p",
      `A table waits ${showUpSeconds} seconds. Whoever misses it gets nothing, and is out until coming back.`,
    ),
    h(
      "p",
      `Each round seats like with like. The draws come from a secret with the SHA-256 ${hexOf(commitment)}. After the end, “facedown tournaments show ${id}” checks them.`,
    ),
  );
}
