// How Cockroach Poker is drawn and worded.

import { hasPicture, picture } from "../table/art.js";
import { badge, card, cardBack, cards } from "../table/pieces.js";
import { PHONE } from "../table/screen.js";
import { h } from "../ui/dom.js";
import { forScreenReaders } from "../ui/widgets.js";
import { capital, counted, plain, tally } from "../ui/words.js";
import { drawOffer } from "./cockroach-offer.js";

const COURT = { J: "jack", Q: "queen", K: "king", A: "ace" };
const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
const HUES = {
  joker: 320,
  bat: 275,
  cockroach: 18,
  fly: 185,
  rat: 225,
  scorpion: 42,
  spider: 350,
  "stink-bug": 75,
  toad: 140,
};

const noun = (rank) => COURT[rank] ?? plain(rank);
const a = (rank) => `${["8", "A"].includes(rank) ? "an" : "a"} ${noun(rank)}`;
const many = (count, rank) => (Number(rank) ? `${count} of the ${rank}s` : `${count} ${noun(rank)}s`);

/** The notation's word for a view's Rank: RANK_K is "K", and RANK_STINK_BUG is "stink-bug". */
function rankOf(name) {
  const word = name.slice("RANK_".length);
  return word.length === 1 ? word : word.toLowerCase().replace("_", "-");
}

function read({ seats = [], chain = [], seen = [], hand = [], card: known, ...rest }) {
  return {
    ...rest,
    seats: seats.map((each) => ({ ...each, faceUp: (each.faceUp ?? []).map(rankOf) })),
    chain: chain.map((leg) => ({ ...leg, claim: rankOf(leg.claim) })),
    seen,
    hand: hand.map(rankOf),
    card: known && rankOf(known),
  };
}

function face(rank) {
  const isCreature = !RANKS.includes(rank);
  const hue = HUES[rank] ?? RANKS.indexOf(rank) * 83;
  const art = hasPicture(rank) ? rank : "pip";
  return { label: noun(rank), text: plain(rank), art, hue, kind: isCreature ? "creature" : "rank" };
}

function pile([rank, count], losing) {
  const isDangerous = count >= losing - 1;
  return h(
    "span.pile",
    { key: `${rank} ${count}`, class: { dangerous: isDangerous, doubled: count > 1 } },
    card(face(rank), "tiny"),
    (count > 1 || isDangerous) && h("span.count", forScreenReaders(" times "), count, isDangerous && "!"),
    count === losing - 1 && forScreenReaders(" One more loses."),
  );
}

function seat(scene, name) {
  const { view, options, open } = scene;
  const { handSize = 0, faceUp } = view.seats.find((each) => each.seat === name);
  const piles = tally(faceUp);
  const lost = view.loser === name;
  const inDanger = !scene.update.over && piles.some(([, count]) => count === options.losingCount - 1);
  const said = view.chain.find((leg) => leg.seat === name);
  const isLooking = view.seen.includes(name) && !said;
  return {
    states: { endangered: inDanger, lost },
    marks: [
      view.token === name && badge("leads"),
      lost && badge("lost", ".bad"),
      isLooking && badge("peeked"),
    ],
    held: handSize,
    said: said && [h("span.leg", view.chain.indexOf(said) + 1), h("q", a(said.claim))],
    body: [
      h(
        ".piles",
        { role: "group", "aria-label": "Face up" },
        piles.map((each) => pile(each, options.losingCount)),
      ),
      open[name] &&
        h(
          "p.open",
          "Holds ",
          tally(open[name].hand).map(([rank, count]) =>
            h("span", plain(rank), count > 1 && h("sup", count), " "),
          ),
        ),
    ],
  };
}

/** Between rounds, the card that was just turned up. A phone has the travelling card here too. */
function centre(scene) {
  const last = scene.view.chain.at(-1);
  if (last && PHONE.matches) {
    const known = scene.view.card ?? scene.open[last.seat]?.card;
    return h(
      ".revealed",
      { key: `${last.seat} ${last.target}` },
      h(".travelling", known ? card(face(known)) : cardBack()),
      h("p", scene.told(`${last.seat} tells ${last.target} “It is ${a(last.claim)}.”`)),
    );
  }
  const took = scene.story.findLast(({ kind }) => kind === "took");
  if (scene.view.chain.length || !took) return h(".emblem", picture("cockroach"));
  return h(
    ".revealed",
    { key: took.seq },
    card(face(took.cards[0])),
    h("p", h("bdi", scene.name(took.seat)), " takes it"),
  );
}

function banner(scene) {
  const { chain } = scene.view;
  const took = scene.story.findLast(({ kind }) => kind === "took");
  const leg = ({ seat: from, target, claim }) =>
    h(
      "li",
      h("bdi", scene.name(from)),
      h("span", { "aria-hidden": true }, " → "),
      forScreenReaders(" tells "),
      h("bdi", scene.name(target)),
      " ",
      h("q", a(claim)),
    );
  return [
    h("ol.chain", { "aria-label": "The claims so far" }, chain.map(leg)),
    took && h("p.aside", "Last card ", cards(scene, took.cards), " to ", h("bdi", scene.name(took.seat))),
  ];
}

function question(scene, prompt) {
  const { chain, card: seen } = scene.view;
  const last = chain.at(-1);
  if (!last) return "Your turn. Slide someone a card and say what it is. You may lie.";
  if (prompt.choices[0].verb === "pass") return `It is ${a(seen)}. Pass it on, and say what you like.`;
  return `${scene.name(last.seat)} says it is ${a(last.claim)}. Is it? Guess wrong, and the card is yours.`;
}

function action(scene, verb) {
  const claim = scene.view.chain.at(-1)?.claim;
  if (verb === "accept") return { label: `It is ${a(claim)}`, classes: ".yes" };
  if (verb === "reject") return { label: "It is not", classes: ".no" };
  return { label: verb === "peek" ? "Peek and pass it on" : capital(verb) };
}

function confirmation(scene, draft) {
  const [[target], [claim]] = [draft.picks("target"), draft.picks("claim")];
  return target && claim ? `Tell ${scene.name(target)} “It is ${a(claim)}”` : "Slide the card";
}

function word(rank, scene, draft) {
  const isTrue = rank === (draft.picks("card")[0] ?? scene.view.card);
  const label = RANKS.includes(rank) ? rank : [picture(rank), h("span.creature-name", plain(rank))];
  return [label, isTrue && h("span.truth", "true")];
}

function retell({ kind, seat: who, target, word: claim, cards: [rank] = [], amount, text }) {
  const sentences = {
    dealt: () => `${who} is dealt their cards.`,
    offered: () => `${who} slides a card to ${target}: “It is ${a(claim)}.”`,
    passed: () => `${who} passes it to ${target}: “It is ${a(claim)}.”`,
    saw: () => `${who} sees ${a(rank)}.`,
    accepted: () => `${who} believes it.`,
    rejected: () => `${who} says that it is not.`,
    took: () => `It is ${a(rank)}. ${who} takes it${amount > 1 ? `, and has ${amount} of them` : ""}.`,
    "game-over": () =>
      text.replace(/(\d+) of (\S+) and/, (_, count, lost) => `${many(Number(count), lost)} and`),
  };
  return sentences[kind]?.();
}

function result(scene) {
  const { loser } = scene.view;
  if (!loser) return { headline: "Every hand is empty, and nobody loses." };
  return {
    headline:
      loser === scene.me && scene.isLive
        ? "You lose. Everyone else survives."
        : `${scene.name(loser)} loses.`,
  };
}

const SLOTS = { card: "The card", target: "To whom", claim: "Say that it is" };

export const cockroach = {
  theme: "cockroach",
  field: "cockroach",
  showsHelp: false,
  read: (view) => read(view.cockroach ?? {}),
  emblem: ["K", "cockroach", "rat"],
  seats: 4,
  guide: [
    "On your turn, slide a card face down to another player and say what it is, truly or not.",
    "They say “It is” or “It is not”. If they are right, the card goes face up in front of you. If they are wrong, it is theirs.",
    "Or they peek, and pass it on with a claim of their own to someone who has not seen it.",
    "Whoever gets four of a rank face up loses, unless the table has set another number. Everyone else survives.",
  ],
  handNumber: () => 1,
  hand: ({ view }) => ({
    held: tally(view.hand).map(([rank, count]) => ({ face: rank, count })),
    caption: `In hand: ${counted(view.hand.length, "card")}`,
  }),
  ...{ face, seat, centre, banner, question, action, confirmation, word, retell, result },
  decorate: (ring, scene) => drawOffer(ring, scene, face),
  reworded: ({ rule }) => rule,
  isMainChoice: (slot) => slot === "claim",
  ledger: () => null,
  rules: () => [],
  amounts: () => [],
  suggestion: () => [],
  hasWindows: () => false,
  isFromHand: (verb, { name }) => name === "card",
  slotLabel: (verb, slot) => SLOTS[slot] ?? capital(slot),
  slotNoun: (slot) => slot,
};
