// The rank of a five in Cosmic Poker, for cards that the host has not yet been sent.

import { range, tally } from "../ui/words.js";

const RANKS = [
  ["five-of-a-kind", [5]],
  ["four-of-a-kind", [4]],
  ["full-house", [3, 2]],
  ["straight"],
  ["three-of-a-kind", [3]],
  ["two-pair", [2, 2]],
  ["pair", [2]],
  ["high-card", []],
];

const valueOf = (face) => Number(face) || 0; // an Edict is a zero

/** The cards that make these groups, or a straight, each as high as can be; then the kickers. */
function making(cards, groups) {
  const copies = (value) => cards.filter((face) => valueOf(face) === value);
  const values = tally(cards.map(valueOf)).sort(([one], [other]) => other - one);
  if (!groups) {
    const runs = values.map(([top]) => range(top - 4, top).map((value) => copies(value)[0]));
    return runs.find((run) => run.every(Boolean));
  }
  const five = [];
  for (const size of groups) {
    const at = values.findIndex(([, count]) => count >= size);
    if (at < 0) return undefined;
    five.push(...copies(values.splice(at, 1)[0][0]).slice(0, size));
  }
  return [...five, ...values.flatMap(([value]) => copies(value))].slice(0, 5);
}

/** The highest `five` among the cards with the fewest Compromises, and its `rank`. */
export function highestFive(cards) {
  const ranked = cards.filter((face) => face !== "C");
  const [rank, groups] = RANKS.find(([, each]) => making(ranked, each));
  const five = [...making(ranked, groups), ...cards.filter((face) => face === "C")].slice(0, 5);
  return { five, rank: five.includes("C") ? "compromise" : rank };
}

export const rankInWords = (rank = "") => (rank === "compromise" ? "a Compromise" : rank.replace(/-/g, " "));
