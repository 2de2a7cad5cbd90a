// Opens the page that the address names. All of the route is in the fragment, which no server or log sees.

import { loadHost } from "./client/host.js";
import { isBackFromProvider } from "./client/openid.js";
import { watchPlayer } from "./client/storage.js";
import { adminPage } from "./pages/admin.js";
import { findPage } from "./pages/find.js";
import { errorPage } from "./pages/frame.js";
import { lobbyPage } from "./pages/lobby.js";
import { moderationPage } from "./pages/moderation.js";
import { playPage } from "./pages/play.js";
import { playerPage } from "./pages/player.js";
import { acceptDroppedRecords } from "./pages/records.js";
import { replayPage } from "./pages/replay.js";
import { returnFromProvider } from "./pages/sign-in.js";
import { tournamentPage } from "./pages/tournament.js";
import { tournamentsPage } from "./pages/tournaments.js";
import { closeDialogs } from "./ui/dialogs.js";
import { patch } from "./ui/dom.js";

const PAGES = new Map([
  ["", lobbyPage],
  ["table", playPage],
  ["replay", replayPage],
  ["player", playerPage],
  ["find", findPage],
  ["tournaments", tournamentsPage],
  ["tournament", tournamentPage],
  ["admin", adminPage],
  ["moderation", moderationPage],
]);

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
  try {
    await loadHost();
    if (!PAGES.has(name) || /[^\w-]/.test(id)) throw new Error("There is no such page. Check the link.");
    if (signal.aborted) return;
    await PAGES.get(name)({ id, query: new URLSearchParams(query), signal, show, reopen: route });
  } catch (error) {
    show(errorPage(error.message));
  }
}

addEventListener("hashchange", route);
watchPlayer(route);
acceptDroppedRecords();
const report = isBackFromProvider() && (await returnFromProvider());
route();
if (report) report();
