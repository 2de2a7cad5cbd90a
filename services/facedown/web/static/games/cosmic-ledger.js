// Where each chip of a Cosmic Poker pot went, and by which rule.

import { cards, chips } from "../table/pieces.js";
import { h } from "../ui/dom.js";
import { listed, plain } from "../ui/words.js";

const RULES = {
  "best-five": "best five",
  compromise: "Compromise",
  "no-winner": "no five won",
  "last-seat": "last one in",
  "game-over": "left over and shared",
  uncalled: "returned, uncalled",
};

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

/** The first `most` of these payments. */
export function payments(scene, all, most = Infinity) {
  const line = ({ rule, payer, seat, amount }) =>
    h(
      "li",
      chips(amount),
      h(
        "span",
        payer && ["from ", h("bdi", scene.name(payer)), " "],
        "to ",
        h("b", h("bdi", seat ? scene.name(seat) : "the next hand")),
        h("small", ` ${RULES[rule] ?? scene.term(rule)?.title ?? plain(rule)}`),
      ),
    );
  const rest = all.length - most;
  return h(
    "ul.payments",
    all.slice(0, most).map(line),
    rest > 0 && h("li", h("small", `and ${rest} more in the ledger`)),
  );
}

export function ledger(scene) {
  const { settlement } = scene.view;
  if (!settlement) return null;
  const { handNumber, lowBall, fives = [], pots, payments: paid } = settlement;
  const returns = paid.filter(({ rule }) => rule === "uncalled");
  const five = ({ seat, cards: faces = [], rank = "" }) =>
    h("li", h("bdi", scene.name(seat)), cards(scene, faces), h("small", plain(rank)));
  const pot = ({ amount, eligible = [], claims = [] }, index) => [
    h(
      "h3",
      `${index ? `Side pot ${index}` : "Main pot"}: ${amount}`,
      pots.length > 1 && h("small", ` for ${listed(eligible.map(scene.name))}`),
    ),
    claims.map((claim) =>
      h("p", h("small", h("bdi", scene.name(claim.seat)), ` claims ${claim.amount ?? 0} by Compromise`)),
    ),
    payments(
      scene,
      paid.filter((payment) => payment.pot === index),
    ),
  ];
  return h(
    "details.ledger",
    { open: true },
    h("summary", `Ledger of hand ${handNumber}`, lowBall && ", lowest five wins"),
    h(
      ".entries",
      { tabindex: 0 },
      returns.length > 0 && payments(scene, returns),
      pots.map(pot),
      h("ul.fives", fives.map(five)),
    ),
  );
}
