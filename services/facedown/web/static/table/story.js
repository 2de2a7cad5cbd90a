// The story of the game in sentences, with the chat in its place.

import { h } from "../ui/dom.js";
import { button } from "../ui/widgets.js";
import { displayOf, nameAt, person, withNames } from "./scene.js";

const HIDDEN_KINDS = new Set(["revealed", "sealed", "anted"]);
const COMINGS_AND_GOINGS = {
  joined: "sits down",
  left: "leaves",
  returned: "is back",
  removed: "is removed",
};

const their = ({ text }) => text.replace(/\bits\b/g, "their");

/** The host calls a seat "it". Beside a person's name, that is "they". */
const ABOUT_PEOPLE = {
  away: ({ seat, table }) => `${seat} is away: ${table.standIn ? "a bot" : "the table"} plays for them.`,
  "entropy-left-out": ({ seat }) => `${seat} did not help to shuffle in time, so the deal does without them.`,
  erased: their,
  rekeyed: their,
  rotated: their,
};

const lines = new WeakMap();

/** A chat line is in a bubble wherever it is shown, so that it cannot pass for a line from the game. */
const speech = (name, words) =>
  h("span.speech", person(name), ": ", words ? h("q", h("bdi", words)) : h("i", "erased"));

export function sentence(happening) {
  const { kind, seat, word, text, table, amount } = happening;
  if (kind === "chat") return speech(nameAt(table, seat), word);
  if (kind in COMINGS_AND_GOINGS && seat && word && !amount)
    return [person(word), ` ${COMINGS_AND_GOINGS[kind]}.`];
  return withNames(table, ABOUT_PEOPLE[kind]?.(happening) ?? displayOf(table.game).retell(happening) ?? text);
}

function line(happening) {
  if (!lines.has(happening)) {
    const { kind, secret, seq } = happening;
    const props = { "data-kind": kind, "data-seq": seq, class: { secret } };
    lines.set(happening, h("p", props, sentence(happening), secret && h("small", " (private)")));
  }
  return lines.get(happening);
}

/** The last `most` happenings, under a button that asks for `earlier` ones. */
export function storyLog(story, most, earlier) {
  const first = Math.max(0, story.length - most);
  const told = story
    .slice(first)
    .map((each, index) => !HIDDEN_KINDS.has(each.kind) && h("div", { key: first + index }, line(each)));
  // A reversed column stays scrolled to its end until the reader scrolls away.
  return h(
    ".scroll",
    { tabindex: 0, role: "log", "aria-label": "The story so far" },
    h(".story", first > 0 && button("Show earlier lines", earlier, ".earlier"), told),
  );
}

/** The last thing that everyone saw or heard, for a screen that has no room for the story beside the table. */
export function latest(story) {
  const last = story.findLast(({ kind, secret }) => !secret && kind !== "phase" && !HIDDEN_KINDS.has(kind));
  return h("p.latest", { "aria-hidden": true }, last && h("span", sentence(last)));
}
