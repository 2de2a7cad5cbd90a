// How any other game is drawn and worded: from its board, and from the labels on its choices.

import { isWindow } from "../client/passing.js";
import { itemsOf } from "../table/draft.js";
import { backs, badge, card, cardBack } from "../table/pieces.js";
import { PHONE } from "../table/screen.js";
import { h } from "../ui/dom.js";
import { capital, listed, plain } from "../ui/words.js";

const MOST_BACKS = 8; // more are shown as a number
const ORDINALS = { one: "st", two: "nd", few: "rd", other: "th" };

const ordinal = (place) => place + ORDINALS[new Intl.PluralRules("en", { type: "ordinal" }).select(place)];

function read({ other: { hand: own } = {}, board: { items = [] } = {} }) {
  const isCards = Array.isArray(own) && own.every((each) => typeof each !== "object");
  return {
    items: items.filter(({ pile, counter }) => pile ?? counter !== undefined),
    hand: isCards ? own.map(String) : [],
  };
}

function face(text) {
  const hue = [...text].reduce((sum, letter) => sum + letter.codePointAt(0) * 83, 0);
  return { label: text, text: plain(text), art: "pip", hue, kind: text.length > 2 ? "worded" : "bare" };
}

function pile({ cards = [], faceDown = 0 }, size) {
  const sizeOf = (text) => (text.length > 2 ? "small" : size);
  if (!cards.length && !faceDown) return h("small", "empty");
  return h(
    "span.cards",
    cards.map((text) => card(face(text), sizeOf(text))),
    faceDown > MOST_BACKS ? backs(faceDown) : Array.from({ length: faceDown }, () => cardBack(size)),
  );
}

const item = (size) => (each) =>
  h(
    ".board-item",
    { role: "group", "aria-label": each.label },
    h("small", each.label),
    each.pile ? pile(each.pile, size) : h("b", each.counter),
  );

const isMark = ({ counter }) => counter === "";

/** A board's words for seats become people's names. */
function itemsAt(scene, view, seat) {
  const named = (text) => text?.replace(/(?<![\w-])p\d+(?![\w-])/g, (each) => scene.name(each));
  return view.items
    .filter((each) => (each.seat ?? "") === seat)
    .map((each) => ({ ...each, label: named(each.label), counter: named(each.counter) }));
}

function seat(scene, name) {
  const items = itemsAt(scene, scene.open[name] ?? scene.view, name);
  const places = scene.table.outcome?.places ?? [];
  const place = places.find((each) => each.seat === name)?.place;
  return {
    states: { won: place === 1 },
    marks: [items.filter(isMark).map(({ label }) => badge(label)), place && badge(ordinal(place))],
    body: h(".board", items.filter((each) => !isMark(each)).map(item("tiny"))),
  };
}

/** A phone has no room to repeat a hand that is on the board. */
function shownHand({ view }) {
  const isOnBoard = view.items.some((each) => String(each.pile?.cards) === String(view.hand));
  return PHONE.matches && isOnBoard ? [] : view.hand;
}

/** A slot does not say where its cards lie, so it is the hand's if the hand has them all. */
function isFromHand(verb, { kind, items }, scene) {
  const own = itemsOf(shownHand(scene));
  return kind === "PICK_KIND_CARD" && items.length > 0 && items.every((each) => own.includes(each));
}

/** While the hand is picked from, the slot's help takes the caption's place. */
function hand(scene, draft) {
  const held = shownHand(scene).map((each) => ({ face: each, count: 1 }));
  const isPicker = draft?.slots.some((slot) => isFromHand(draft.verb, slot, scene));
  return { held, caption: isPicker ? null : held.length > 0 && "In hand" };
}

const choiceOf = (scene, verb) => scene.update.prompt?.choices.find((choice) => choice.verb === verb);

const labelOf = (scene, verb) => choiceOf(scene, verb)?.label ?? capital(plain(verb));

function result(scene) {
  const places = [...scene.table.outcome.places].sort((one, other) => one.place - other.place);
  const first = places.filter(({ place }) => place === 1).map((each) => each.seat);
  const row = ({ seat: who, place, score }) =>
    h("li", h("b", ordinal(place)), " ", h("bdi", scene.name(who)), score !== undefined && ` (${score})`);
  const detail = h("ol.places", { "aria-label": "Places" }, places.map(row));
  if (first.length === places.length && first.length > 1) return { headline: "It is a draw.", detail };
  if (scene.isLive && String(first) === scene.me) return { headline: "You win.", detail };
  return { headline: `${listed(first.map(scene.name))} ${first.length > 1 ? "win" : "wins"}.`, detail };
}

/** `game` is as DescribeGames gives it. */
export const anyGame = ({ title = "?", summary = "", minSeats = 4, maxSeats = 4 } = {}) => ({
  theme: "any-game",
  field: "other",
  showsHelp: true,
  emblem: [...title.replace(/\s/g, "").toUpperCase()].slice(0, 3),
  seats: Math.min(maxSeats, Math.max(minSeats, 4)),
  guide: [summary],
  ...{ read, face, seat, hand, isFromHand, result },
  centre: (scene) => h(".board", itemsAt(scene, scene.view, "").map(item("small"))),
  handNumber: ({ story }) => story.findLast(({ kind }) => kind === "hand-began")?.amount ?? 1,
  question: (scene, prompt) => (isWindow(prompt) ? "You may step in." : "Your turn."),
  action: (scene, verb) => ({ label: labelOf(scene, verb) }),
  confirmation: (scene, draft) => labelOf(scene, draft.verb),
  hasWindows: (scene) => isWindow(scene.update.prompt),
  word: plain,
  slotNoun: plain,
  reworded: ({ rule }) => rule,
  slotLabel: () => null,
  banner: () => null,
  decorate: () => null,
  ledger: () => null,
  retell: () => null,
  rules: () => [],
  amounts: () => [],
  suggestion: () => [],
});
