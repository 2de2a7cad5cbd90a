// Cosmic Poker's plays and happenings in words. Seats stay as "p2", for `withNames` to fill in.

import { counted, listed, plain, tally } from "../ui/words.js";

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

const article = (noun) => `${/^([aeiou]|8|11$|18$)/i.test(noun) ? "an" : "a"} ${noun}`;

const NOUNS = { C: "Compromise", attack: "Attack", edict: "Edict" };

export const aCard = (face) => article(NOUNS[face] ?? face);

const someCards = (faces) =>
  faces.includes("?") || !faces.length ? counted(faces.length, "card") : listed(faces.map(aCard));

/** What Seeker's question counts, as a noun and the words that follow it. */
function counting([first, low, , high]) {
  if (first === "between") return ["Attack", ` from ${low} to ${high}`];
  return ["above", "below"].includes(first) ? ["Attack", ` ${first} ${low}`] : [NOUNS[first] ?? first, ""];
}

function question(words) {
  const [first, second, ...rest] = words;
  const comparison = { beats: "beats", ties: "ties with", trails: "loses to" }[first];
  if (comparison) return `has a five that ${comparison} Seeker's`;
  if (first === "makes") return `can make ${plain(second)} or better`;
  const [bound, count, what] = /^(at-|exactly)/.test(second)
    ? [second, rest[0], rest.slice(1)]
    : first === "holds"
      ? ["at-least", rest[0], [second]]
      : ["", undefined, words];
  const [noun, which] = counting(what);
  const many = `${plain(bound)} ${count} ${Number(noun) ? `of the ${noun}s` : noun + (count === "1" ? "" : "s")}`;
  return `holds ${count ? many : article(noun)}${which}`;
}

function mutation(words) {
  const at = words.includes("from") ? words.indexOf("from") : words.length;
  const sources = tally(words.slice(at + 1)).map(([seat, count]) => `${count} from ${seat}`);
  return `replace ${counted(at, "card")}${sources.length ? `, drawing ${listed(sources)}` : ""}`;
}

const takeBack = () => "take their stake back";

/** What each play is for, from the public words of its move. */
const AIMS = {
  aura: () => "show everyone the other players' cards",
  cavalry: ([seat, ...faces]) => `give ${seat} ${someCards(faces)}, for half of what ${seat} wins`,
  changeling: ([seat]) => `swap powers with ${seat}`,
  chosen: (faces) => `trade ${someCards(faces)} for new ones`,
  chronos: (faces) => `draw again, replacing ${someCards(faces)}`,
  clone: (faces) => `keep ${someCards(faces)} for the next hand`,
  filch: (faces) => `take ${someCards(faces)} of the others' into the next hand`,
  insect: ([seat]) => `copy the power of ${seat}`,
  loser: () => "make the lowest five win",
  magnet: ([seat, order]) => (order === "fold" ? `make ${seat} fold` : `stop ${seat} from folding`),
  mind: ([seat]) => `look at the cards of ${seat}`,
  mutant: mutation,
  philanthropist: ([seat]) => `slip ${seat} a card`,
  seeker: ([seat, ...words]) => `ask whether ${seat} ${question(words)}`,
  sniveler: ([want]) => `whine for ${want === "money" ? "the chips to call" : aCard(want)}`,
  sorcerer: ([seat, ...faces]) => `swap ${someCards(faces)} for random ones of ${seat}`,
  trader: ([seat]) => `swap all their cards with ${seat}`,
  "cosmic-zap": ([seat]) => `turn off the power of ${seat}`,
  "emotion-control": () => "have every pot split equally",
  finder: ([seat, face]) => `search the cards of ${seat} for ${aCard(face)}`,
  "force-field": ([seat]) => `keep ${seat} from drawing`,
  keeper: () => "keep their Edicts",
  "mobius-tubes": () => "return the stakes of all who are still in",
  plague: ([seat]) => `make ${seat} pay 3 chips and discard a card of each kind`,
  rebirth: takeBack,
  sanity: () => "bar all further Edicts in this hand",
  "space-junk": () => "draw last, and from the others' discards",
  "stellar-gas": () => "keep the winnings in the pot for the next hand",
  unzap: () => "cancel the Zap",
  "victory-boon": () => "offer a third of the pot to the highest five",
  "warp-break": takeBack,
};

function playInWords(seat, isPower, name, words) {
  const aim = AIMS[name]?.(words) ?? "";
  const rest = aim ? ` to ${aim}` : words.length ? ` (${words.join(" ")})` : "";
  return `${seat} ${isPower ? "uses" : "plays"} ${name}${rest}.`;
}

/** `play` is one of a view's `pending`. */
export const pendingInWords = ({ seat, kind, name, text }) =>
  playInWords(seat, kind === "power", name, text.split(" ").slice(2));

export const isPlay = ({ kind }) => kind === "declared" || kind === "played";

export function retell(happening) {
  const { kind, seat, amount, word, text, cards: faces = [] } = happening;
  if (kind === "phase") return `Step ${amount} · ${PHASES[word]}`;
  if (isPlay(happening))
    return playInWords(seat, kind === "declared", word, /\((.*)\)/.exec(text)?.[1].split(" ") ?? []);
  if (kind === "whined" && faces.length) return `${seat} whines for ${aCard(faces[0])}.`;
  const told = text.replace(faces.join(" "), faces.join(", "));
  if (kind === "answered")
    return told
      .replace(/'(.*?)' card/, (_, face) => `${NOUNS[face] ?? `“${face}”`} card`)
      .replace(" no C.", " no Compromise.");
  return seat ? told.replace(/\bits\b/g, "their") : told;
}
