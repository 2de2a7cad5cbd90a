// The story of the game in sentences, with the chat in its place.

import { gameNamed } from "../client/host.js";
import { h } from "../ui/dom.js";
import { displayOf, nameAt } from "./scene.js";

const SHOWN = 300;
const HIDDEN_KINDS = new Set(["revealed", "sealed", "anted"]);
const COMINGS_AND_GOINGS = {
  joined: "sits down",
  left: "leaves",
  returned: "is back",
  removed: "is removed",
};

const lines = new WeakMap();

export const person = (name) => h("bdi.person", name);

/** The host's sentence, with names for seats and titles for the names of powers and Edicts. */
export function withNames(table, text) {
  const glossary = gameNamed(table.game)?.glossary ?? [];
  return text.split(/(\bp\d+\b|\b[a-z]+(?:-[a-z]+)*\b)/).map((part) => {
    if (/^p\d+$/.test(part)) return person(nameAt(table, part));
    return part === "its" ? "their" : (glossary.find(({ name }) => name === part)?.title ?? part);
  });
}

/** A chat line is in a bubble wherever it is shown, so that it cannot pass for a line from the game. */
const speech = (name, words) =>
  h("span.speech", person(name), ": ", words ? h("q", h("bdi", words)) : h("i", "erased"));

export function sentence(happening) {
  const { kind, seat, word, text, table, amount } = happening;
  if (kind === "chat") return speech(nameAt(table, seat), word);
  if (kind in COMINGS_AND_GOINGS && seat && word && !amount)
    return [person(word), ` ${COMINGS_AND_GOINGS[kind]}.`];
  return withNames(table, displayOf(table.game).retell(happening) ?? text);
}

function line(happening) {
  if (!lines.has(happening)) {
    const { kind, secret, seq } = happening;
    const props = { "data-kind": kind, "data-seq": seq, class: { secret } };
    lines.set(happening, h("p", props, sentence(happening), secret && h("small", " (private)")));
  }
  return lines.get(happening);
}

export function storyLog(story) {
  const first = Math.max(0, story.length - SHOWN);
  const told = story
    .slice(first)
    .map((each, index) => !HIDDEN_KINDS.has(each.kind) && h("div", { key: first + index }, line(each)));
  // A reversed column stays scrolled to its end until the reader scrolls away.
  return h(".scroll", { tabindex: 0, role: "log", "aria-label": "The story so far" }, h(".story", told));
}

/** The last thing that everyone saw or heard, for a screen that has no room for the story beside the table. */
export function latest(story) {
  const last = story.findLast(({ kind, secret }) => !secret && kind !== "phase" && !HIDDEN_KINDS.has(kind));
  return h("p.latest", { "aria-hidden": true }, last && sentence(last));
}
