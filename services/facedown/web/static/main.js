// Opens the page that the address names. All of the route is in the fragment, which no server or log sees.

import { watchDelays } from "./client/api.js";
import { loadHost } from "./client/host.js";
import { isBackFromProvider } from "./client/openid.js";
import { watchPlayer } from "./client/storage.js";
import { adminPage } from "./pages/admin.js";
import { findPage } from "./pages/find.js";
import { errorPage, waitingPage } from "./pages/frame.js";
import { historyPage } from "./pages/history.js";
import { leaderboardPage } from "./pages/leaderboard.js";
import { lobbyPage } from "./pages/lobby.js";
import { moderationPage } from "./pages/moderation.js";
import { playPage } from "./pages/play.js";
import { playerPage } from "./pages/player.js";
import { acceptDroppedRecords } from "./pages/records.js";
import { replayPage } from "./pages/replay.js";
import { returnFromProvider } from "./pages/sign-in.js";
import { tournamentPage } from "./pages/tournament.js";
import { tournamentsPage } from "./pages/tournaments.js";
import { closeDialogs, noteDelay } from "./ui/dialogs.js";
import { patch } from "./ui/dom.js";
import { explainInvalidFields } from "./ui/validation.js";

const PAGES = new Map([
  ["", lobbyPage],
  ["table", playPage],
  ["replay", replayPage],
  ["player", (page) => (page.id ? historyPage : playerPage)(page)],
  ["leaderboard", leaderboardPage],
  ["find", findPage],
  ["tournaments", tournamentsPage],
  ["tournament", tournamentPage],
  ["admin", adminPage],
  ["moderation", moderationPage],
]);

const BLANK_MILLIS = 1000;

const root = document.getElementById("page");
let leaving;

/** A page gets its id and query, a signal that fires when it is left, `show` to draw, and `reopen`. */
async function route() {
  leaving?.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const show = (...content) => signal.aborted || patch(root, content);
  const [path, query] = location.hash.slice(1).split("?");
  const [, name = "", id = ""] = path.split("/");
  closeDialogs();
  document.title = "Facedown";
  root.replaceChildren();
  setTimeout(() => root.hasChildNodes() || show(waitingPage()), BLANK_MILLIS);
  try {
    await loadHost();
    if (!PAGES.has(name) || /[^\w-]/.test(id)) throw new Error("There is no such page. Check the link.");
    if (signal.aborted) return;
    await PAGES.get(name)({ id, query: new URLSearchParams(query), signal, show, reopen });
  } catch (error) {
    show(errorPage(error.message, error.retryable && reopen));
  }
}

/** Nobody is to wait for it: a page may run for as long as it is open. */
const reopen = () => void route();

addEventListener("hashchange", route);
watchPlayer(route);
watchDelays(noteDelay);
acceptDroppedRecords();
explainInvalidFields();
const report = isBackFromProvider() && (await returnFromProvider());
route();
if (report) report();
