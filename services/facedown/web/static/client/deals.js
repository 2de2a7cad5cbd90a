// The first deal of each game, worked out as docs/fairness.md says, to compare with the one that was shown.

import { fromBase64, hmac, joined, u32 } from "./bytes.js";

const RANKS = "2 3 4 5 6 7 8 9 10 J Q K A";
const COCKROACH_DECKS = {
  standard: RANKS,
  jokers: `${RANKS} JOKER`,
  creatures: "BAT COCKROACH FLY RAT SCORPION SPIDER STINK_BUG TOAD",
};
const COSMIC_FACES = `1 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 30 40 C
  cosmic-zap emotion-control finder flare-zap force-field keeper mobius-tubes plague rebirth sanity
  space-junk stellar-gas unzap victory-boon warp-break`;

function* words(seed, purpose) {
  for (let count = 0; ; count++) {
    const block = new DataView(hmac(seed, joined(`${purpose}\0`, u32(count))).buffer);
    for (let at = 0; at < 32; at += 4) yield block.getUint32(at);
  }
}

function shuffle(items, chance) {
  for (let size = items.length; size > 1;) {
    const word = chance.next().value;
    if (word >= 2 ** 32 - (2 ** 32 % size)) continue;
    const other = word % size--;
    [items[size], items[other]] = [items[other], items[size]];
  }
  return items;
}

/** The cards of the seat at `place`, when each seat in turn takes one until it has its number in `sizes`. */
function handAt(place, deck, sizes) {
  const takers = [];
  for (let lap = 0; lap < Math.max(...sizes); lap++)
    sizes.forEach((size, taker) => lap < size && takers.push(taker));
  return deck.filter((_, at) => takers[at] === place);
}

const deckOf = (faces, copies) => faces.split(/\s+/).flatMap((face) => Array(copies(face)).fill(face));

const FIRST_DEALS = {
  cockroach(seed, players, place, options) {
    const deck = deckOf(COCKROACH_DECKS[options.deck], (face) => (face === "JOKER" ? 4 : 8));
    const sizes = players.map(() => deck.length);
    const hand = handAt(place, shuffle(deck, words(seed, "deal")), sizes);
    return { hand: hand.map((face) => `RANK_${face}`), powers: [] };
  },
  cosmic(seed, players, place, options) {
    const powers = shuffle([...(options.powers.names ?? [])].sort(), words(seed, "powers"));
    const deck = deckOf(COSMIC_FACES, (face) => options.deck.counts[face] ?? 0);
    const sizes = players.map((_, at) => (powers[at] === "connoisseur" ? 16 : 8));
    return { hand: handAt(place, shuffle(deck, words(seed, "hand 1 deal")), sizes), powers };
  },
};

export const knowsDeal = (game) => Object.hasOwn(FIRST_DEALS, game);

/** Whether a seat's first `view` has the cards and powers that follow from the `table` as it ended. */
export function isTrueDeal({ game, secret, players, options }, seat, view) {
  const entropies = players.map(({ entropy }) => fromBase64(entropy));
  const seed = hmac(
    fromBase64(secret),
    joined("seed\0", ...entropies.flatMap((each) => [[each.length], each])),
  );
  const place = players.findIndex((player) => player.seat === seat);
  const { hand, powers } = FIRST_DEALS[game](seed, players, place, options[game]);
  const shown = { hand: [], seats: [], ...view[game] };
  return (
    String([...shown.hand].sort()) === String(hand.sort()) &&
    shown.seats.every(({ power }, at) => power === powers[at])
  );
}
