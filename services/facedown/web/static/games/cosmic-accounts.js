// Every chip that moved in one hand of Cosmic Poker, worked out from the story and the settlement.

const BETS = ["bet", "called", "raised"];

/** The rules by which a winner is paid as such. */
export const PRIZES = ["best-five", "last-seat", "pacifist"];

const total = (moves) => moves.reduce((sum, { amount }) => sum + amount, 0);

/** A settlement with any uncalled stake as a payment of its own, outside the pots. */
export function withReturns({ pots = [], payments: all = [], ...settlement }) {
  const paid = all.map((each) => ({ pot: 0, amount: 0, uncalled: 0, ...each }));
  const returns = paid.filter((each) => each.uncalled);
  const returnedFrom = (index) => returns.find((each) => each.pot === index)?.uncalled ?? 0;
  const contested = pots
    .map((pot, index) => ({ ...pot, amount: (pot.amount ?? 0) - returnedFrom(index) }))
    .filter((pot, index) => pot.amount || !index);
  return {
    ...settlement,
    pots: contested,
    winners: contested.flatMap((pot) => pot.winners ?? []),
    payments: [
      ...returns.map(({ seat, uncalled }) => ({ rule: "uncalled", seat, amount: uncalled })),
      ...paid.map((each) => ({ ...each, amount: each.amount - each.uncalled })).filter((each) => each.amount),
    ],
  };
}

export const prizeOf = ({ payments }, seat) =>
  total(payments.filter((each) => each.seat === seat && PRIZES.includes(each.rule)));

export function happeningsOf(story, hand) {
  const start = (number) =>
    story.findLastIndex(({ kind, amount }) => kind === "hand-began" && amount === number);
  const end = start(hand + 1);
  return story.slice(start(hand), end < 0 ? undefined : end);
}

/** What each seat paid in antes and bets. A bet's sentence has its cost where chips count for more, as Macron's. */
function stakesIn(happenings) {
  let bets = {};
  return happenings.flatMap(({ kind, seat, amount = 0, text }) => {
    if (kind === "phase") bets = {};
    if (kind === "anted") return [{ payer: seat, amount }];
    if (!BETS.includes(kind)) return [];
    const cost = Number(/, for (\d+) chip/.exec(text)?.[1] ?? amount - (bets[seat] ?? 0));
    bets[seat] = amount;
    return [{ payer: seat, amount: cost }];
  });
}

/** A move of chips before the settlement, shaped like one of its payments. */
function earlyMove({ kind, seat, target, word, amount }) {
  if (!amount) return [];
  if (kind === "fined") return [{ rule: word, payer: seat, amount }];
  if (kind === "returned") return [{ rule: "uncalled", seat, amount }];
  if (kind === "took-back" || (kind === "paid" && ["sniveler", "victory-boon"].includes(word)))
    return [{ rule: word, payer: target, seat, amount }];
  return [];
}

/**
 * The settled hand's `early` moves; what each of the `seats` `paid` and `got`; and the chips that were
 * `carriedIn` from the hand before and `carriedOut` to the next.
 */
export function accounts(story, { handNumber, pots, payments }) {
  const happenings = happeningsOf(story, handNumber);
  const [stakes, early] = [stakesIn(happenings), happenings.flatMap(earlyMove)];
  const moves = [...stakes, ...early, ...payments];
  const names = [...new Set(moves.flatMap(({ payer, seat }) => [payer, seat]))].filter(Boolean).sort();
  const seats = names.map((name) => ({
    seat: name,
    paid: total(moves.filter(({ payer }) => payer === name)),
    got: total(moves.filter(({ seat }) => seat === name)),
  }));
  const gained = seats.reduce((sum, { paid, got }) => sum + got - paid, 0);
  const settled = total(pots) + total(payments.filter(({ rule }) => rule === "uncalled"));
  const before = [...stakes, ...early];
  const carriedIn =
    settled - total(before.filter(({ seat }) => !seat)) + total(before.filter(({ payer }) => !payer));
  return { early, seats, carriedIn, carriedOut: carriedIn - gained };
}
