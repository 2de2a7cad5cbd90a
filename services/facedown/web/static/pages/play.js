// A live table, for a player or a spectator.

import { pause } from "../client/api.js";
import { gameTitle } from "../client/host.js";
import { ignoring } from "../client/ignoring.js";
import { Passing } from "../client/passing.js";
import { finishJoining, rejoin, seatOfPlayer, sitWith } from "../client/joining.js";
import { unreadRulings } from "../client/rulings.js";
import { Session } from "../client/session.js";
import { saveTable, savedTable } from "../client/storage.js";
import { Attention } from "../table/attention.js";
import { ClickGuard } from "../table/click-guard.js";
import { Controls, waitingFor } from "../table/controls.js";
import { Guide } from "../table/guide.js";
import { runClocks, showClocks } from "../table/pieces.js";
import { Recap } from "../table/recap.js";
import { ring } from "../table/ring.js";
import { Room, decorate } from "../table/room.js";
import { sceneOf } from "../table/scene.js";
import { attempt, oneAtATime } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, form } from "../ui/widgets.js";
import { openDisputes } from "./disputes.js";
import { ending } from "./ending.js";
import { bar, plainPage } from "./frame.js";
import { waitingRoom } from "./waiting-room.js";
import { openGuide, openMenu } from "./menu.js";
import { moveOn } from "./moving-on.js";
import { notices } from "./notices.js";
import { watchRating } from "./rating-news.js";
import { RecoveryOffer } from "./recovery.js";
import { watchRematch } from "./rematch.js";

const RULINGS_MILLIS = 5000;

export async function playPage({ id, query, signal, show, reopen }) {
  show(plainPage(h("p.empty", "Finding the table…")));
  await Promise.all([findSeat(id, query), ignoring.load(id)]);
  if (signal.aborted) return;
  const session = new Session(id, draw);
  const passing = new Passing(session, signal);
  const [room, guide, recap] = [new Room(draw), new Guide(), new Recap()];
  const [guard, attention] = [new ClickGuard(signal), new Attention(signal)];
  const controls = new Controls(session, passing, { changed: draw, moved });
  const page = { session, guide, draw, reopen, once: oneAtATime(), rulings: [], dismissed: new Set() };
  let promptSeen, hadSeat;

  function draw() {
    if (signal.aborted || !session.update) return;
    const { table, update, story, seating } = session;
    // The player has just sat down on another device.
    hadSeat ??= Boolean(seatOfPlayer(table));
    if (!seating && !hadSeat && seatOfPlayer(table) && !savedTable(id).joining) return void reopen();
    const scene = sceneOf({ table, update, story: ignoring.heard(story), me: seating?.seat, isLive: true });
    const focused = document.activeElement.closest(".dock") && document.activeElement;
    const isTarget = Boolean(scene.view && scene.display.isTarget?.(scene));
    passing.review({ isTarget, isGuided: guide.tip(scene)?.waits });
    guard.around(() => show(tools(scene), layout(scene)));
    decorate(scene);
    showClocks();
    const { prompt } = controls;
    const awaited = !passing.fuse || isTarget ? prompt : undefined;
    attention.show(gameTitle(table.game), awaited, () => scene.display.question(scene, prompt));
    keepFocus(focused, awaited && awaited.id !== promptSeen);
    promptSeen = awaited?.id ?? promptSeen;
  }

  function tools(scene) {
    return bar(
      `${gameTitle(scene.table.game)}${scene.table.rated ? ", rated" : ""}`,
      room.storyButton(scene, mayChat(session) ? "Chat" : "Story"),
      button("Rules", () => openGuide(scene), ".quiet"),
      session.recordToken && scene.view && button("Dispute", () => openDisputes(session, scene), ".quiet"),
      button("Menu", () => openMenu(scene, page), ".quiet"),
    );
  }

  function layout(scene) {
    const { content, ...felt } = dockOf(scene, page, controls);
    return room.draw(scene, {
      notices: notices(page),
      ring: ring(scene, { ...felt, recap: recap.draw(scene, draw) }),
      tip: guide.draw(scene, draw),
      dock: content,
      isAsked: controls.prompt,
      below: mayChat(session) && chat(session),
    });
  }

  function moved(scene, move) {
    guide.moved(scene);
    if (move !== "pass") recap.moved(scene);
  }

  addEventListener("resize", draw, { signal });
  addEventListener("storage", draw, { signal }); // another tab has held, or changed a setting
  addEventListener("keydown", (event) => isHoldKey(event) && session.player && controls.toggleHold(), {
    signal,
  });
  runClocks(signal);
  watchRulings(page, signal);
  try {
    await session.follow(signal);
    if (!session.update?.over) return;
    if (savedTable(id).game) saveTable(id, { over: true });
    watchRating(page, signal);
    if (!session.table.tournamentId) watchRematch(page, signal);
    moveOn(page, signal);
    page.recovery = new RecoveryOffer(draw);
    if (session.player?.playerId && session.update.view) page.recovery.check();
  } catch (error) {
    if (error.reason !== "WRONG_TOKEN" || !session.seating) throw error;
    if (!signal.aborted && !session.hasLeft) reopen();
  }
}

/** Takes up the seat that the link, a join that was under way, or this device's player has here. */
async function findSeat(id, query) {
  if (query.has("token")) {
    history.replaceState(null, "", `#/table/${id}`); // or the token would be copied with the address
    await attempt(() => sitWith(id, query));
  }
  if (savedTable(id).joining) await attempt(() => finishJoining(id));
  if (!savedTable(id).seating?.token) await rejoin(id);
}

/** Asks once, and then for as long as the page is open if the seat has disputed a hand. */
async function watchRulings(page, signal) {
  const { session } = page;
  for (let isFirst = true; !signal.aborted; await pause(RULINGS_MILLIS, signal)) {
    if (!session.recordToken || !(isFirst || savedTable(session.tableId).disputed)) continue;
    isFirst = false;
    page.rulings = await unreadRulings(session.tableId, session.recordToken).catch(() => page.rulings);
    if (page.rulings.length && !session.isBehind) page.draw(); // the session draws once it has caught up
  }
}

const isTyping = () => document.activeElement.matches("input, select, textarea, dialog *");

const isHoldKey = ({ key, ctrlKey, metaKey, altKey }) =>
  key?.toLowerCase() === "h" && !(ctrlKey || metaKey || altKey || isTyping());

/** Focuses the controls when the focused button is removed, or a turn begins with nothing focused. */
function keepFocus(focused, isNewTurn) {
  const isAdrift = focused ? !focused.isConnected : isNewTurn && document.activeElement === document.body;
  if (isAdrift) document.querySelector(".dock").focus({ preventScroll: true });
}

/** The `content` of the dock (the panel under the table), and the options for `ring`. */
function dockOf(scene, page, controls) {
  if (scene.update.over) return { content: ending(scene, page) };
  if (!scene.view) return waitingRoom(scene, page);
  if (scene.me) return controls.draw(scene);
  return {
    content: [
      h("p.question", waitingFor(scene)),
      h("p.caption", "You are watching. You see what the whole table sees."),
    ],
  };
}

const mayChat = ({ seating, update, player }) =>
  seating && !update.over && player?.presence !== "PRESENCE_LEFT";

function chat(session) {
  const say = ({ text }, { elements }) =>
    attempt(async () => {
      if (!text.trim()) return;
      elements.text.value = "";
      await session.send("TableService/Chat", { text }).catch((error) => {
        elements.text.value ||= text;
        throw error;
      });
    });
  const props = {
    name: "text",
    maxlength: 500,
    autocomplete: "off",
    placeholder: "Say something",
    "aria-label": "Chat",
  };
  return form(".chat", say, h("input", props), h("button", { type: "submit" }, "Send"));
}
