// How a hand of Cosmic Poker ended: in a sentence on the felt, and chip by chip in its ledger.

import { cards, chips } from "../table/pieces.js";
import { openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button } from "../ui/widgets.js";
import { listed, plain } from "../ui/words.js";
import { accounts, prizeOf } from "./cosmic-accounts.js";
import { rankInWords } from "./cosmic-ranks.js";

const RULES = {
  "best-five": "best five",
  compromise: "Compromise",
  "no-winner": "no five won",
  "last-seat": "last one in",
  "game-over": "left over and shared",
  uncalled: "returned, uncalled",
};

const signed = (amount) => (amount < 0 ? `−${-amount}` : `${amount ? "+" : ""}${amount}`);

/** `nobody` is where chips go that no seat gets. */
function payments(scene, all, nobody = "the next hand") {
  const line = ({ rule, payer, seat, amount }) =>
    h(
      "li",
      chips(amount),
      h(
        "span",
        payer && ["from ", h("bdi", scene.name(payer)), " "],
        "to ",
        h("b", h("bdi", seat ? scene.name(seat) : nobody)),
        h("small", ` ${RULES[rule] ?? scene.term(rule)?.title ?? plain(rule)}`),
      ),
    );
  return all.length > 0 && h("ul.payments", all.map(line));
}

function balances(scene, { seats, carriedIn, carriedOut }) {
  const row = (who, paid, got, net) =>
    h("tr", h("th", { scope: "row" }, who), h("td", paid), h("td", got), h("td", net));
  return h(
    "table.balances",
    h(
      "thead",
      h(
        "tr",
        ["Player", "Paid", "Got", "Net"].map((title) => h("th", { scope: "col" }, title)),
      ),
    ),
    h(
      "tbody",
      carriedIn > 0 && row("The last hand", carriedIn),
      seats.map(({ seat, paid, got }) => row(h("bdi", scene.name(seat)), paid, got, signed(got - paid))),
      carriedOut > 0 && row("The next hand", "", carriedOut),
    ),
  );
}

function entries(scene) {
  const { settlement } = scene.view;
  const { fives = [], pots, payments: paid } = settlement;
  const moved = accounts(scene.story, settlement);
  const five = ({ seat, cards: faces = [], rank }) =>
    h("li", h("bdi", scene.name(seat)), cards(scene, faces), h("small", rankInWords(rank)));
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
    ".entries",
    { tabindex: 0, role: "group", "aria-label": "Entries" },
    payments(scene, [...moved.early, ...paid.filter(({ rule }) => rule === "uncalled")], "the pot"),
    pots.map(pot),
    h("ul.fives", fives.map(five)),
    balances(scene, moved),
  );
}

const titleOf = ({ handNumber, lowBall }) =>
  `Ledger of hand ${handNumber}${lowBall ? ", lowest five wins" : ""}`;

export function ledger(scene) {
  const { settlement } = scene.view;
  return settlement && h("details.ledger", { open: true }, h("summary", titleOf(settlement)), entries(scene));
}

function verdict(scene) {
  const { settlement } = scene.view;
  const { showdown, lowBall, fives = [], winners, payments: paid } = settlement;
  const [first, ...rest] = [...new Set(winners)].filter((seat) => prizeOf(settlement, seat));
  if (rest.length)
    return `${listed([first, ...rest].map((seat) => `${seat} wins ${prizeOf(settlement, seat)}`))}.`;
  if (first) {
    const rank = rankInWords(fives.find(({ seat }) => seat === first)?.rank);
    const how = showdown
      ? ` with ${lowBall && rank !== "a Compromise" ? "the lowest five" : rank}`
      : ": all others folded";
    return `${first} wins ${prizeOf(settlement, first)}${how}.`;
  }
  const rules = new Set(paid.map(({ rule }) => rule));
  const truce = ["emotion-control", "empath"].find((rule) => rules.has(rule));
  if (truce) return `${truce} splits the pot.`;
  if (rules.has("stellar-gas")) return "stellar-gas keeps the winnings for the next hand.";
  if (!winners.length && settlement.pots[0].amount) return "Every five holds a Compromise, so nobody wins.";
  return rules.has("compromise")
    ? "Compromises take the whole pot."
    : "The pot is empty, so nobody wins a chip.";
}

/** The latest `hand` to be settled, and its result as a button that opens the ledger. */
export function recap(scene) {
  const { settlement } = scene.view;
  if (!settlement) return null;
  const { handNumber, fives = [], winners } = settlement;
  const own = accounts(scene.story, settlement).seats.find(({ seat }) => seat === scene.me);
  const best = fives.find(({ seat }) => seat === winners[0]);
  const net = own && own.got - own.paid;
  const content = [
    h("span", `Hand ${handNumber}: `, scene.told(verdict(scene))),
    best && cards(scene, best.cards ?? []),
    h(
      "small",
      own && (net ? `You ${net > 0 ? "gain" : "lose"} ${Math.abs(net)}. ` : "You break even. "),
      h("u", "Ledger"),
    ),
  ];
  const open = () => openDialog(titleOf(settlement), () => entries(scene));
  return { hand: handNumber, content: button(content, open, ".result") };
}
