// How Cosmic Poker is shown. Its felt is in cosmic-felt.js, and its settlement in cosmic-ledger.js.

import { h } from "../ui/dom.js";
import { capital, counted, listed, plain } from "../ui/words.js";
import { itemsOf } from "../table/draft.js";
import { cards, chips } from "../table/pieces.js";
import { PHASES, banner, centre, decorate, playOf, seat, seatOf } from "./cosmic-felt.js";
import { ledger, withReturns } from "./cosmic-ledger.js";

const SEAT = { chips: 0, bet: 0, toCall: 0, handSize: 0, five: [], exposed: [], marks: [] };
const VIEW = { pot: 0, pots: [], currentBet: 0, pending: [], played: [], hand: [], bestFive: [], sights: [] };

const read = ({ seats = [], settlement, ...view }) => ({
  ...VIEW,
  ...view,
  seats: seats.map((each) => ({ ...SEAT, ...each })),
  settlement: settlement && withReturns(settlement),
});

const initials = (title) => (title.includes(" ") ? title.replace(/[^A-Z]/g, "") : title.slice(0, 2));

function face(name, scene) {
  if (name === "C")
    return { label: "Compromise", text: "C", art: "compromise", hue: 165, kind: "compromise" };
  if (Number(name)) return { label: `Attack ${name}`, text: name, art: "attack", hue: 8, kind: "attack" };
  const title = scene?.term(name)?.title ?? capital(plain(name));
  return {
    label: `${title}, an Edict, worth 0`,
    text: title,
    short: initials(title),
    art: "edict",
    hue: 268,
    kind: "edict",
  };
}

function hand(scene) {
  const { hand: faces, bestFive, bestRank, sealedFive, lowBall, sights } = scene.view;
  const best = itemsOf(sealedFive ?? bestFive);
  const held = itemsOf(faces).map((item, at) => ({
    face: faces[at],
    isBest: best.includes(item),
    verb: `edict ${faces[at]}`,
  }));
  const rank = bestRank === "compromise" ? "holds a Compromise" : plain(bestRank ?? "");
  const five = sealedFive ? "★ The five that is sealed" : `★ ${lowBall ? "Lowest" : "Best"} five: ${rank}`;
  const sight = ({ seat: whose, cards: seen = [] }) =>
    h("span.sight", "Seen: ", h("bdi", whose ? scene.name(whose) : "the discards"), " ", cards(scene, seen));
  return { held, caption: [faces.length ? five : "No cards in this hand", sights.map(sight)] };
}

/** The viewer's powers and Edicts, each with the verb that plays it. */
function rules(scene) {
  const { power, copy, incarnation, zapped } = seatOf(scene, scene.me);
  const names = new Set([power, incarnation, copy, ...scene.view.hand]);
  return [...names]
    .map(scene.term)
    .filter(Boolean)
    .map((term) => ({
      ...term,
      verb: `${term.kind} ${term.name}`,
      note: zapped && term.kind === "power" ? "zapped" : undefined,
    }));
}

function question(scene, prompt) {
  const { asking, phase, pending } = scene.view;
  const { toCall } = seatOf(scene, scene.me);
  const canPlay = prompt.choices.length > 1;
  const questions = {
    window: () => `${PHASES[phase]}. ${canPlay ? "Play something, or pass." : "You have nothing to play."}`,
    reaction: () =>
      `${playOf(scene, pending.at(-1))}. ${canPlay ? "You can answer it." : "You cannot answer it."}`,
    bet: () => (toCall ? `Your bet. It costs ${counted(toCall, "chip")} to stay in.` : "Your bet."),
    draw: () => "Your draw. Pick the cards to replace.",
    show: () =>
      prompt.choices[0].verb === "pass"
        ? "Victory Boon: show a five, or pass."
        : "Show your five. The best is picked, and you may change it.",
    discard: () => "Plague: discard one card of each kind.",
    give: () => `${whine(scene)} If nobody gives, they take the pot.`,
    levy: () => "Vacuum: name who pays the winners as much as you lost.",
  };
  return questions[asking]?.() ?? "Your turn.";
}

function whine(scene) {
  const { seat: who, cards: [wanted] = [], amount } = scene.story.findLast(({ kind }) => kind === "whined");
  return `${scene.name(who)} whines for ${wanted ? face(wanted, scene).label : counted(amount, "chip")}.`;
}

function action(scene, verb) {
  const { toCall, chips: stack, five } = seatOf(scene, scene.me);
  if (verb === "call")
    return { label: `Call ${toCall}${toCall === stack ? ", all-in" : ""}`, classes: ".yes" };
  if (verb === "show") return { label: five.length ? "Change my five" : "Show a five" };
  const label = scene.term(verb.split(" ")[1])?.title ?? capital(verb);
  return { label, classes: { check: ".yes", fold: ".no" }[verb] };
}

function confirmation(scene, draft) {
  const { verb, values } = draft;
  const [kind, name] = verb.split(" ");
  if (name) return `${kind === "power" ? "Use" : "Play"} ${scene.term(name).title}`;
  const labels = {
    bet: () => `Bet ${values.amount}`,
    raise: () => `Raise to ${values.amount}`,
    draw: () =>
      values.cards.length ? `Replace ${counted(values.cards.length, "card")}` : "Keep all my cards",
    show: () => "Show these",
  };
  return labels[verb]?.() ?? capital(verb);
}

function amounts(scene, verb) {
  if (verb !== "bet" && verb !== "raise") return [];
  const { pot, currentBet } = scene.view;
  const { toCall, bet, chips: stack } = seatOf(scene, scene.me);
  const part = (share) => currentBet + Math.round((pot + toCall) * share);
  return [
    ["Half pot", part(0.5)],
    ["Pot", part(1)],
    ["All-in", bet + stack],
  ];
}

function suggestion({ view }, { structuredDefault }, verb) {
  if (verb === "show") return [{ slot: "cards", picks: view.bestFive }];
  return verb === structuredDefault.verb ? structuredDefault.values : [];
}

function result(scene) {
  const { winners = [], seats } = scene.view;
  const isMe = winners.length === 1 && winners[0] === scene.me && scene.isLive;
  const headline = isMe
    ? "You win!"
    : `${listed(winners.map(scene.name))} ${winners.length > 1 ? "win" : "wins"}.`;
  const place = ({ seat: who, chips: stack }) => h("li", h("bdi", scene.name(who)), chips(stack));
  const ranked = [...seats].sort((one, other) => other.chips - one.chips);
  return { headline, detail: h("ol.standings", { "aria-label": "Standings" }, ranked.map(place)) };
}

function retell({ kind, amount, word, text, cards: faces = [] }) {
  if (kind === "phase") return `Step ${amount} · ${PHASES[word]}`;
  if (kind === "declared")
    return text.replace(/\?( \?)*/, (hidden) => counted(hidden.split(" ").length, "card"));
  return text.replace(faces.join(" "), faces.join(", "));
}

const SLOTS = {
  "draw cards": "Cards to replace",
  "draw take": "Take from the discards",
  "show cards": "Your five",
  "bet amount": "Bet",
  "raise amount": "Raise to",
  "power clone cards": "Cards to keep",
  "power filch cards": "Cards to take",
  "power mutant cards": "Cards to replace",
  target: "Whom",
  from: "Draw at random from",
  card: "Which card",
  cards: "Which of your cards",
  count: "At least",
  bound: "How many",
  copies: "Cards",
  side: "Attacks",
  low: "Attacks from",
  high: "Up to",
  comparison: "Against your best five, theirs",
  shares: "Who pays",
};
const NOUNS = {
  card: "a card",
  kind: "a kind",
  count: "several times",
  number: "a number",
  rank: "a rank",
  side: "above or below",
  low: "two",
  high: "numbers",
  comparison: "compared with",
  bound: "so many",
  copies: "cards:",
};

export const cosmic = {
  theme: "cosmic",
  field: "cosmic",
  showsHelp: false,
  read: (view) => read(view.cosmic ?? {}),
  emblem: ["C", "cosmic-zap", "40"],
  seats: 4,
  guide: [
    "Draw poker, by Pat Luther, with eight cards each: bet, draw, bet, and show your best five. Most chips after the last hand wins.",
    "From low to high: high card, pair, two pair, three of a kind, straight, full house, four of a kind, five of a kind. An Edict counts as a zero.",
    "A five with a Compromise cannot win, but gets back half of its stake for each one.",
    "Powers and Edicts are played on your turn, or in a window, when everyone is asked at once. The page passes a window for you after a moment: press Hold to take your time.",
  ],
  ...{ face, hand, rules, seat, centre, banner, decorate, ledger, result },
  ...{ question, action, confirmation, amounts, suggestion },
  handNumber: ({ view }) => view.handNumber,
  retell,
  reworded: (rule) =>
    rule.replace(/\bbet1\b/g, "the first bets").replace(/\b(interval|closing|showdown)\b/g, "the $1"),
  word: (word) => capital(plain(word)),
  hasWindows: () => true,
  isFromHand: (verb, slot) => slot === "cards" && !["power clone", "power filch"].includes(verb),
  slotLabel: (verb, slot) => SLOTS[`${verb} ${slot}`] ?? SLOTS[slot] ?? capital(slot),
  slotNoun: (slot) => NOUNS[slot] ?? slot,
};
