// How Cosmic Poker is shown and asked. The other cosmic-*.js files have its felt, ledger, ranks and words.

import { h } from "../ui/dom.js";
import { capital, counted, listed, plain } from "../ui/words.js";
import { itemsOf } from "../table/draft.js";
import { cards, chips } from "../table/pieces.js";
import { withReturns } from "./cosmic-accounts.js";
import { banner, centre, decorate, seat, seatOf } from "./cosmic-felt.js";
import { tip } from "./cosmic-guide.js";
import { ledger, recap } from "./cosmic-ledger.js";
import { highestFive, rankInWords } from "./cosmic-ranks.js";
import { PHASES, aCard, isPlay, pendingInWords, retell } from "./cosmic-words.js";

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

/** Victory Boon goes to the highest five, even where the lowest wins the hand. */
const isBoon = ({ asking, phase }) => asking === "show" && phase !== "show";

const bestOf = (view) =>
  isBoon(view) ? highestFive(view.hand) : { five: view.bestFive, rank: view.bestRank };

function fiveCaption(view, draft) {
  if (!view.hand.length) return "No cards in this hand";
  if (draft?.verb === "show") {
    const picked = draft.picks("cards");
    if (!picked.length || picked.length > 5) return "";
    const { rank } = highestFive(picked);
    return h("b.rank", rankInWords(rank), rank === "compromise" && ", which cannot win");
  }
  if (view.sealedFive) return `★ Sealed: ${rankInWords(highestFive(view.sealedFive).rank)}`;
  return `★ ${view.lowBall && !isBoon(view) ? "Lowest" : "Best"} five: ${rankInWords(bestOf(view).rank)}`;
}

function hand(scene, draft) {
  const { view } = scene;
  const best = itemsOf(view.sealedFive ?? bestOf(view).five);
  const held = itemsOf(view.hand).map((item, at) => ({
    face: view.hand[at],
    isBest: best.includes(item),
    verb: `edict ${view.hand[at]}`,
  }));
  const sight = ({ seat: whose, cards: seen = [] }) =>
    h("span.sight", "Seen: ", h("bdi", whose ? scene.name(whose) : "the discards"), " ", cards(scene, seen));
  // The discards that Space Junk saw are in the draft, while they can be taken.
  const sights = view.sights.filter(({ seat: whose }) => whose || !draft?.values.take);
  const five = fiveCaption(view, draft);
  return { held, caption: (five || sights.length > 0) && [five, sights.map(sight)] };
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

/** The titles of the powers and Edicts on offer, as in "Mind or Plague". */
function playable(scene, { choices }) {
  const titles = [...new Set(choices.map(({ verb }) => scene.term(verb.split(" ")[1])?.title))].filter(
    Boolean,
  );
  return titles.length > 2 ? "a power or an Edict" : titles.join(" or ");
}

function question(scene, prompt) {
  const { asking, phase, pending, lowBall } = scene.view;
  const { toCall } = seatOf(scene, scene.me);
  const plays = playable(scene, prompt);
  const mayShow = prompt.choices.some(({ verb }) => verb === "show");
  const idle = mayShow
    ? `${phase === "closing" ? "Show a" : "Change your"} five, or pass.`
    : "You have nothing to play.";
  const questions = {
    window: () => `${PHASES[phase]}. ${plays ? `Play ${plays}, or pass.` : idle}`,
    reaction: () =>
      `${scene.inWords(pendingInWords(pending.at(-1)))} ${plays ? `You can answer it with ${plays}.` : "You cannot answer it."}`,
    bet: () => (toCall ? `Your bet. It costs ${counted(toCall, "chip")} to stay in.` : "Your bet."),
    draw: () => "Your draw. Pick the cards to replace.",
    show: () =>
      prompt.choices[0].verb === "pass"
        ? "Victory Boon: the highest five takes a third of the pot. Show one, or pass."
        : `Show your five. ${lowBall ? "Lowest five wins, and yours" : "The best"} is picked. You may change it.`,
    discard: () => "Plague: discard one card of each kind.",
    give: () => `${whine(scene)} If nobody gives, they take the pot.`,
    levy: () => "Vacuum: name who pays the winners as much as you lost.",
  };
  return questions[asking]?.() ?? "Your turn.";
}

function whine(scene) {
  const { seat: who, cards: [wanted] = [], amount } = scene.story.findLast(({ kind }) => kind === "whined");
  return `${scene.name(who)} whines for ${wanted ? scene.inWords(aCard(wanted)) : counted(amount, "chip")}.`;
}

function action(scene, verb) {
  const { toCall, chips: stack, five } = seatOf(scene, scene.me);
  if (verb === "call")
    return { label: `Call ${toCall}${toCall === stack ? ", all-in" : ""}`, classes: ".yes" };
  if (verb === "show") return { label: five.length ? "Change my five" : "Show a five" };
  const label = scene.term(verb.split(" ")[1])?.title ?? capital(verb);
  return { label, classes: { check: ".yes", fold: ".no" }[verb] };
}

const doubt = ({ choices }, verb) =>
  verb === "fold" &&
  choices.some((choice) => choice.verb === "check") && {
    question: "Checking is free. Fold anyway?",
    label: "Fold anyway",
    instead: "check",
  };

/** Aura and Filch name no seat, but are aimed at all. */
function isTarget({ view, story, me }) {
  const since = story.findLastIndex(({ kind }) => kind === "phase");
  const aims = ({ seat: who, target, word }) =>
    who !== me && (target === me || ["aura", "filch"].includes(word));
  return (
    view.pending.some(({ targets = [] }) => targets.includes(me)) ||
    story.slice(since).some((each) => isPlay(each) && aims(each))
  );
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

/** The slot knows how far a stack goes, which for Macron is four times its chips. */
function amounts(scene, verb, { most }) {
  if (verb !== "bet" && verb !== "raise") return [];
  const { pot, currentBet } = scene.view;
  const { toCall } = seatOf(scene, scene.me);
  const part = (share) => currentBet + Math.round((pot + toCall) * share);
  return [
    ["Half pot", part(0.5)],
    ["Pot", part(1)],
    [most === currentBet + scene.options.maxBet ? "Limit" : "All-in", most],
  ];
}

function suggestion({ view }, { structuredDefault }, verb) {
  if (verb === "show") return [{ slot: "cards", picks: bestOf(view).five }];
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

/** The option that turns on the part of a rule which begins "As written". */
const AS_WRITTEN = {
  cavalry: "cavalryTakesHalfPot",
  clone: "keepAnyRevealed",
  filch: "keepAnyRevealed",
  philanthropist: "philanthropistGivesFreely",
  plague: "plagueAddsToStake",
  reincarnator: "reincarnatorIsReplaced",
  vulch: "vulchTakesAnyEdict",
  "stellar-gas": "stellarGasDealsIn",
};

const reworded = ({ name, rule }, options) =>
  rule
    .replace(/ As written:(.*)/, options[AS_WRITTEN[name]] ? " At this table:$1" : "")
    .replace(/\bbet1\b/g, "the first bets")
    .replace(/\b(interval|closing|showdown)\b/g, "the $1");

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
  botMillis: 350, // a hand has a dozen turns of bots, and what they did stays on their seats
  guide: [
    "Draw poker, by Pat Luther, with eight cards each: bet, draw, bet, and show your best five. Most chips after the last hand wins.",
    "From low to high: high card, pair, two pair, three of a kind, straight, full house, four of a kind, five of a kind. An Edict counts as a zero.",
    "A five with a Compromise cannot win, but gets back half of its stake for each one.",
    "Powers and Edicts are played on your turn, or in a window, when everyone is asked at once. Against bots, a window waits if you can play. Among people, the page passes it after a moment: press Hold to take your time.",
  ],
  ...{ face, hand, rules, seat, centre, banner, decorate, ledger, recap, result },
  ...{ question, action, confirmation, doubt, amounts, suggestion, isTarget, tip, retell, reworded },
  handNumber: ({ view }) => view.handNumber,
  word: (word) => capital(plain(word)),
  hasWindows: () => true,
  isFromHand: (verb, { name }) => name === "cards" && !["power clone", "power filch"].includes(verb),
  slotLabel: (verb, slot) => SLOTS[`${verb} ${slot}`] ?? SLOTS[slot] ?? capital(slot),
  slotNoun: (slot) => NOUNS[slot] ?? slot,
};
