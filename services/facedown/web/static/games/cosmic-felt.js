// What lies on the felt in Cosmic Poker: the seats, the pots and the step.

import { at, slide, pointAt } from "../table/motion.js";
import { badge, cards, chips } from "../table/pieces.js";
import { openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, forScreenReaders } from "../ui/widgets.js";
import { listed, plain } from "../ui/words.js";
import { payments } from "./cosmic-ledger.js";

export const PHASES = {
  opening: "Opening",
  bet1: "First bets",
  interval: "Interval",
  draw: "The draw",
  bet2: "Second bets",
  "last-call": "Last call",
  show: "Picking fives",
  showdown: "Showdown",
  closing: "Closing",
  over: "Game over",
};
const STEPS = ["Opening", "First bets", "The draw", "Second bets", "Showdown", "Closing"];

export const seatOf = ({ view }, name) => view.seats.find((each) => each.seat === name);

export function playOf(scene, { seat: who, kind, name, targets = [] }) {
  const on = targets.length ? ` on ${listed([...new Set(targets)].map(scene.name))}` : "";
  return `${scene.name(who)} ${kind === "power" ? "uses" : "plays"} ${scene.term(name).title}${on}`;
}

/** The title of a power or an Edict, which opens its rule. */
function termButton(scene, name, prefix = "") {
  const { title, rule, kind } = scene.term(name);
  const explain = () => openDialog(title, () => h("p", rule));
  return button([prefix, title], explain, `.term.${kind}`, { title: rule, "aria-description": rule });
}

export function seat(scene, name) {
  const { view, open } = scene;
  const it = seatOf(scene, name);
  const isPaidOut = view.settlement?.handNumber === view.handNumber;
  const won = (view.winners ?? (isPaidOut ? view.settlement.winners : null))?.includes(name);
  const shown = (label, faces) => h(".shown", cards(scene, faces), h("small", label));
  return {
    states: { gone: it.folded || it.out, won },
    marks: [
      view.dealer === name && h("span.badge.dealer", { title: "Dealer" }, "D", forScreenReaders("ealer")),
      it.folded && badge("folded"),
      it.out && badge("out"),
      it.hasDrawn && !it.folded && view.step < 5 && badge(`drew ${it.drew ?? 0}`),
      it.allIn && !isPaidOut && badge("all-in", ".bad"),
      won && badge("wins", ".good"),
    ],
    held: it.handSize,
    said: it.bet > 0 && chips(it.bet, "has bet "),
    body: [
      h(
        ".terms",
        { class: { zapped: it.zapped } },
        chips(it.chips, "has "),
        it.power && termButton(scene, it.power),
        it.incarnation && termButton(scene, it.incarnation, "as "),
        it.copy && termButton(scene, it.copy, "as "),
        it.zapped && badge("zapped", ".bad"),
        it.marks.map((mark) => termButton(scene, mark, "under ")),
      ),
      it.five.length > 0 && shown(plain(it.rank), it.five),
      !it.five.length &&
        !it.folded &&
        !open[name] &&
        it.exposed.length > 0 &&
        shown("was seen with", it.exposed),
      open[name]?.hand.length > 0 &&
        h(".shown.open", forScreenReaders("Holds "), cards(scene, open[name].hand)),
    ],
  };
}

export function centre(scene) {
  const { pot, pots, pending, lowBall, sanity, decree, settlement, handNumber, deadMoney } = scene.view;
  const isPaidOut = settlement?.handNumber === handNumber;
  const sidePot = ({ amount, eligible = [] }, index) =>
    h(
      "li",
      { title: `For ${listed(eligible.map(scene.name))}` },
      index ? `Side ${index}: ` : "Main: ",
      h("b", amount),
    );
  return [
    isPaidOut ? payments(scene, settlement.payments, 3) : h(".pot", h("small", "Pot"), chips(pot)),
    !isPaidOut && pots.length > 1 && h("ul.pots", pots.map(sidePot)),
    !isPaidOut && deadMoney > 0 && h("small", `${deadMoney} of it is dead money`),
    h(
      ".terms",
      lowBall && badge("lowest five wins", ".turn"),
      sanity && termButton(scene, "sanity"),
      decree && termButton(scene, decree),
    ),
    pending.map((play) =>
      h(
        ".pending",
        { title: scene.term(play.name).rule },
        h("b", playOf(scene, play)),
        play === pending.at(-1) && h("small", scene.term(play.name).rule),
      ),
    ),
  ];
}

export function banner({ view: { step, phase, handNumber, hands } }) {
  const one = (title, index) => {
    const isNow = index + 1 === step;
    return h(
      "li",
      { "aria-current": isNow ? "step" : undefined },
      h("b", index + 1),
      h("span", isNow ? PHASES[phase] : title),
    );
  };
  return [
    h("ol.steps", { "aria-label": "The steps of a hand" }, STEPS.map(one)),
    h("p.aside", `Hand ${handNumber} of ${hands}`),
  ];
}

const flown = new WeakMap();

/** Sends a chip across the felt for each bet and payment of the latest update. */
export function decorate(ring, { update }) {
  const before = flown.get(ring);
  flown.set(ring, update.seq);
  if (before !== update.seq - 1) return;
  const routes = (update.happenings ?? []).flatMap(({ kind, seat: who, target }) => {
    if (["bet", "called", "raised", "fined"].includes(kind)) return [[who, ""]];
    return ["paid", "took-back"].includes(kind) ? [[target, who]] : [];
  });
  for (const [from, to] of routes) {
    const chip = Object.assign(document.createElement("i"), { className: "flying" });
    chip.style.translate = at(pointAt(ring, from));
    ring.querySelector(".overlay").append(chip);
    slide(chip, pointAt(ring, from), pointAt(ring, to)).onfinish = () => chip.remove();
  }
}
