// What a newcomer is told during a first hand of Cosmic Poker.

const TIPS = {
  opening:
    "You want the best five of your cards, as in poker but with no suits: ★ marks them. " +
    "This pause is a window, for playing powers and purple Edicts. Pass to go on.",
  bet1: "Bet if you like your five, or to bluff. Check is free, Call matches a bet, and Fold gives up the hand.",
  interval: "Another window. Each player has a power that bends the rules: press its name to read it.",
  draw: "Swap weak cards for new ones. A C is a Compromise: a five that holds one cannot win, but gets chips back.",
  bet2: "One more round of bets. How many cards each player drew is a hint of what they hold.",
  "last-call": "The last window before the fives are shown.",
  show: "Everyone picks five cards in secret. Your best are picked already, so just show them.",
  showdown: "The fives are up, and the best will take the pot. Pass to settle it.",
  closing: "The pot is paid. A few powers act now, before the next deal.",
};
const FOLDED = "You are out of this hand. The others play it out, and then you are dealt in again.";
const LAST = "That was a hand. Its ledger shows where each chip went. Most chips after the last hand wins.";

/** Whether a window `waits` depends only on the phase, so it is no tell. */
export function tip({ view, me }, isOver) {
  if (isOver) return { text: LAST, isLast: true };
  if (view.seats.find(({ seat }) => seat === me).folded) return { text: FOLDED };
  return {
    text: TIPS[view.phase],
    waits: view.asking === "window" && ["opening", "showdown"].includes(view.phase),
  };
}
