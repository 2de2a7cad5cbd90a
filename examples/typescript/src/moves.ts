import { randomInt } from "node:crypto";
import type { Move } from "../gen/facedown/v1/Move";
import type { Pick__Output } from "../gen/facedown/v1/Pick";
import type { Prompt__Output } from "../gen/facedown/v1/Prompt";
import type { Share } from "../gen/facedown/v1/Share";
import type { SlotValue } from "../gen/facedown/v1/SlotValue";
import type { Split__Output } from "../gen/facedown/v1/Split";

/** A random legal move, from the prompt alone. Put your strategy here. */
export function choose(prompt: Prompt__Output): Move | null {
  // A slot with no kind has one that is newer than this program.
  const choices = prompt.choices.filter((choice) => choice.slots.every((slot) => slot.kind));
  if (choices.length === 0) return prompt.structuredDefault;
  const { verb, slots } = choices[randomInt(choices.length)];
  const values: SlotValue[] = [];
  for (const { name, pick, range, split } of slots) {
    if (pick) values.push({ slot: name, picks: picks(pick, values) });
    if (range) values.push({ slot: name, amount: randomInt(range.least, range.most + 1) });
    if (split) values.push({ slot: name, shares: shares(split) });
  }
  return { verb, values };
}

function picks(pick: Pick__Output, earlier: SlotValue[]): string[] {
  const within = earlier.find((value) => value.slot === pick.within)?.picks?.length ?? Infinity;
  const length = randomInt(pick.least, Math.min(pick.most, within) + 1);
  const left = [...pick.options];
  return Array.from({ length }, () => left.splice(randomInt(left.length), 1)[0]);
}

function shares(split: Split__Output): Share[] {
  let owed = split.total;
  return split.caps.map((cap) => {
    const amount = Math.min(owed, cap.amount);
    owed -= amount;
    return { seat: cap.seat, amount };
  });
}
