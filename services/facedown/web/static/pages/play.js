// A live table, for a player or a spectator.

import { gameTitle } from "../client/host.js";
import { Passing } from "../client/passing.js";
import { finishJoining } from "../client/joining.js";
import { Session } from "../client/session.js";
import { saveTable, savedTable } from "../client/storage.js";
import { Controls, waitingFor } from "../table/controls.js";
import { runClocks, showClocks } from "../table/pieces.js";
import { ring } from "../table/ring.js";
import { sceneOf } from "../table/scene.js";
import { attempt, oneAtATime, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, form } from "../ui/widgets.js";
import { openDisputes } from "./disputes.js";
import { ending } from "./ending.js";
import { bar, decorate, plainPage, tableLayout } from "./frame.js";
import { waitingRoom } from "./waiting-room.js";
import { openGuide, openMenu } from "./menu.js";

export async function playPage({ id, signal, show, reopen }) {
  show(plainPage(h("p.empty", "Finding the table…")));
  if (savedTable(id).joining) await attempt(() => finishJoining(id));
  const session = new Session(id, draw);
  const passing = new Passing(session, signal);
  const controls = new Controls(session, passing, draw);
  const page = { session, draw, reopen, once: oneAtATime() };
  let promptSeen;

  function draw() {
    if (signal.aborted || !session.update) return;
    const { table, update, story, seating, prompt } = session;
    const scene = sceneOf({ table, update, story, me: seating?.seat, isLive: true });
    const focused = document.activeElement.closest(".dock") && document.activeElement;
    passing.review();
    const { content, ...felt } = dockOf(scene, page, controls);
    show(
      bar(
        gameTitle(table.game),
        button("Rules", () => openGuide(scene), ".quiet"),
        seating && scene.view && button("Dispute", () => openDisputes(session, scene), ".quiet"),
        button("Menu", () => openMenu(scene, page), ".quiet"),
      ),
      tableLayout(scene, {
        notices: notices(session),
        ring: ring(scene, felt),
        dock: content,
        isAsked: prompt,
        below: chat(session),
      }),
    );
    decorate(scene);
    showClocks();
    const isMyTurn = prompt?.kind === "PROMPT_KIND_TURN";
    document.title = `${isMyTurn ? "Your turn · " : ""}${gameTitle(table.game)} · Facedown`;
    keepFocus(focused, isMyTurn && prompt.id !== promptSeen);
    if (prompt && prompt.id !== promptSeen) bringIntoView(isMyTurn);
    promptSeen = prompt?.id ?? promptSeen;
  }

  addEventListener("resize", draw, { signal });
  addEventListener("keydown", (event) => isHoldKey(event) && controls.toggleHold(), { signal });
  runClocks(signal);
  try {
    await session.follow(signal);
    if (session.update?.over && savedTable(id).game) saveTable(id, { over: true });
  } catch (error) {
    if (error.reason !== "WRONG_TOKEN" || !session.seating) throw error;
    toast("You no longer have a seat at this table.");
    reopen();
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

/** Scrolls to the buttons on a small screen. Once they are scrolled past, only a turn does, not a window. */
function bringIntoView(isTurn) {
  const actions = document.querySelector(".dock .actions");
  if (!isTyping() && (isTurn || actions.getBoundingClientRect().top > 0))
    actions.scrollIntoView({ block: "nearest" });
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

function notices(session) {
  const { connected, faults, player, update } = session;
  const isAbsent = player && player.presence !== "PRESENCE_HERE" && update.view && !update.over;
  const back = () => attempt(() => session.send("TableService/ReturnToTable"));
  return [
    !connected && h("p.notice", { role: "status" }, "The connection is lost. Trying again…"),
    [...faults].map((fault) => h("p.notice.bad", { role: "alert" }, `Warning: ${fault}`)),
    isAbsent &&
      h(
        "p.notice",
        { role: "status" },
        "You are away, so the table plays for you. ",
        button("I am back", back, ".primary"),
      ),
  ];
}

function chat(session) {
  if (!session.seating || session.update.over) return null;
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
