// What lies on the felt in Cosmic Poker: the seats, the pots and the step.

import { at, slide, pointAt } from "../table/motion.js";
import { badge, cards, chips } from "../table/pieces.js";
import { PHONE } from "../table/screen.js";
import { explain } from "../table/tiles.js";
import { h } from "../ui/dom.js";
import { button, forScreenReaders } from "../ui/widgets.js";
import { counted, listed } from "../ui/words.js";
import { happeningsOf, prizeOf } from "./cosmic-accounts.js";
import { recap } from "./cosmic-ledger.js";
import { rankInWords } from "./cosmic-ranks.js";
import { PHASES, isPlay, pendingInWords, retell } from "./cosmic-words.js";

const STEPS = ["Opening", "First bets", "The draw", "Second bets", "Showdown", "Closing"];
const DEEDS = { checked: "checks", bet: "bets", called: "calls", raised: "raises" };
const UPSHOTS = ["cancelled", "answered", "copied", "paid"]; // what a play's own words leave open

export const seatOf = ({ view }, name) => view.seats.find((each) => each.seat === name);

/** The title of a power or an Edict, which opens its rule. On a phone, a tap on its seat does. */
function term(scene, name, prefix = "") {
  const { title, rule, kind } = scene.term(name);
  if (PHONE.matches) return h(`span.term.${kind}`, prefix, title);
  return button([prefix, title], () => explain({ title, rule }), `.term.${kind}`, {
    title: rule,
    "aria-description": rule,
  });
}

/** What the seat last did in this round of bets. */
function deed({ story }, { seat: name, bet, folded }) {
  const last = story.findLast(({ kind, seat: who }) => kind === "phase" || (who === name && kind in DEEDS));
  const word = DEEDS[last?.kind];
  if (bet > 0) return [!folded && h("span.deed", word, " "), chips(bet, "has bet ")];
  return !folded && word;
}

export function seat(scene, name) {
  const { view, open } = scene;
  const it = seatOf(scene, name);
  const isPaidOut = view.settlement?.handNumber === view.handNumber;
  const won = view.winners?.includes(name) ?? (isPaidOut && prizeOf(view.settlement, name) > 0);
  const shown = (label, faces) => h(".shown", cards(scene, faces), h("small", label));
  const terms = [
    [it.power],
    [it.incarnation, "as "],
    [it.copy, "as "],
    ...it.marks.map((mark) => [mark, "under "]),
  ].filter(([each]) => each);
  const rule = ([each]) => [h("dt", scene.term(each).title), h("dd", scene.term(each).rule)];
  return {
    states: { gone: it.folded || it.out, won },
    marks: [
      view.dealer === name && h("span.badge.dealer", { title: "Dealer" }, "D", forScreenReaders("ealer")),
      it.folded && !view.winners && badge("folded"),
      it.out && badge("out"),
      it.hasDrawn && !it.folded && view.step > 0 && view.step < 5 && badge(`drew ${it.drew ?? 0}`),
      it.allIn && !isPaidOut && badge("all-in", ".bad"),
      won && badge("wins", ".good"),
    ],
    held: it.handSize,
    said: deed(scene, it),
    about: () => [
      h(
        "p",
        `${counted(it.chips, "chip")} and ${counted(it.handSize, "card")}.`,
        it.zapped && " Zapped for this hand.",
      ),
      h("dl", terms.map(rule)),
    ],
    body: [
      h(
        ".terms",
        { class: { zapped: it.zapped } },
        chips(it.chips, "has "),
        terms.map(([each, prefix]) => term(scene, each, prefix)),
        it.zapped && badge("zapped", ".bad"),
      ),
      it.five.length > 0 && shown(rankInWords(it.rank), it.five),
      !it.five.length &&
        !it.folded &&
        !open[name] &&
        it.exposed.length > 0 &&
        h(".shown.exposed", cards(scene, it.exposed), h("small", "was seen with")),
      open[name]?.hand.length > 0 &&
        h(".shown.open", forScreenReaders("Holds "), cards(scene, open[name].hand)),
    ],
  };
}

/** The plays under way; or else the hand's latest, which stays for those who did not see it made. */
function plays(scene) {
  const { pending, handNumber } = scene.view;
  if (pending.length)
    return pending.map((play) =>
      h("p.play.pending", { title: scene.term(play.name).rule }, scene.told(pendingInWords(play))),
    );
  const hand = happeningsOf(scene.story, handNumber);
  const last = hand.findLastIndex(isPlay);
  if (last < 0) return null;
  const { word, seat: who } = hand[last];
  const after = hand.slice(last + 1);
  const end = after.findIndex(({ kind }) => kind === "phase");
  const upshot = after
    .slice(0, end < 0 ? undefined : end)
    .find(
      (each) =>
        UPSHOTS.includes(each.kind) &&
        (each.kind === "paid" ? each.word === word : each.seat === who || each.kind === "cancelled"),
    );
  return h("p.play", scene.told([hand[last], upshot].filter(Boolean).map(retell).join(" ")));
}

/** A replay has no `result` of its own to keep, so it shows one for as long as the hand lasts. */
export function centre(scene, result) {
  const { pot, pots, lowBall, sanity, decree, settlement, handNumber, deadMoney } = scene.view;
  const isPaidOut = settlement?.handNumber === handNumber;
  const sidePot = ({ amount, eligible = [] }, index) =>
    h(
      "li",
      { title: `For ${listed(eligible.map(scene.name))}` },
      index ? `Side ${index}: ` : "Main: ",
      h("b", amount),
    );
  return [
    h(
      ".stakes",
      (!isPaidOut || pot > 0) && h(".pot", h("small", "Pot"), chips(pot)),
      !isPaidOut && pots.length > 1 && h("ul.pots", pots.map(sidePot)),
      !isPaidOut && deadMoney > 0 && h("small.dead", `${deadMoney} of it is dead money`),
      h(
        ".terms",
        lowBall && badge("lowest five wins", ".turn"),
        sanity && term(scene, "sanity"),
        decree && term(scene, decree),
      ),
    ),
    plays(scene),
    scene.isLive ? result : isPaidOut && h(".recap", recap(scene).content),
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
