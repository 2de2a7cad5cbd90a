// The first deal of each game: for each seat from p1, its cards in the deck's order, and any power.

import { shuffled, words } from "./fairness.mjs";

const RANKS = "2 3 4 5 6 7 8 9 10 J Q K A".split(" ");
const CREATURES = "bat cockroach fly rat scorpion spider stink-bug toad".split(" ");
const COCKROACH_FACES = { standard: RANKS, jokers: [...RANKS, "joker"], creatures: CREATURES };

const COSMIC_FACES = `1 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 30 40 C
  cosmic-zap emotion-control finder flare-zap force-field keeper mobius-tubes plague rebirth sanity
  space-junk stellar-gas unzap victory-boon warp-break`.split(/\s+/);

const pile = (faces, copies) => faces.flatMap((face) => Array(copies(face)).fill(face));

/** One card at a time from the top, going round the seats that are still short. */
function deal(deck, faces, sizes) {
  const hands = sizes.map(() => []);
  const cards = [...deck];
  for (let lap = 0; lap < Math.max(...sizes); lap++) {
    hands.forEach((hand, seat) => lap < sizes[seat] && hand.push(...cards.splice(0, 1)));
  }
  return hands.map((hand) => hand.sort((one, other) => faces.indexOf(one) - faces.indexOf(other)));
}

function cockroach(seed, seats, options) {
  const faces = COCKROACH_FACES[options.deck];
  const deck = shuffled(
    pile(faces, (face) => (face === "joker" ? 4 : 8)),
    words(seed, "deal"),
  );
  return deal(deck, faces, Array(seats).fill(deck.length)).map((hand) => ({ hand }));
}

function cosmic(seed, seats, options) {
  const pool = shuffled([...options.powers].sort(), words(seed, "powers"));
  const powers = Array.from({ length: seats }, (_, seat) => pool[seat] ?? "");
  const deck = shuffled(
    pile(COSMIC_FACES, (face) => options.deck[face] ?? 0),
    words(seed, "hand 1 deal"),
  );
  const sizes = powers.map((power) => (power === "connoisseur" ? 16 : 8));
  return deal(deck, COSMIC_FACES, sizes).map((hand, seat) => ({ hand, power: powers[seat] }));
}

export const FIRST_DEALS = { cockroach, cosmic };
