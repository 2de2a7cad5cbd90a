// Formatting words, lists and times, in English.

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const plain = (name) => name.replace(/[-_]/g, " ");

export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };

export const ordinal = (number) =>
  number + ENDINGS[new Intl.PluralRules("en", { type: "ordinal" }).select(number)];

export const listed = (items) => new Intl.ListFormat("en-GB").format(items);

export const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const timeOfDay = (time) =>
  new Date(time).toLocaleTimeString("en-GB", {
    hour: "2-digit",
    minute: "2-digit",
    second: "2-digit",
    fractionalSecondDigits: 1,
  });

/** From `first` to `last`, both included. */
export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** [item, how often] pairs, in order of first appearance. */
export function tally(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts];
}
