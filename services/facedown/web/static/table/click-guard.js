// Keeps a late or a double click from landing on a control that has just taken another's place.

import { preferences } from "../client/storage.js";

const GUARD_MILLIS = 500;
const SLACK = 8; // pixels by which a control may shift, or touch another's place
const CONTROLS = ".stage :is(button, a)";

const overlap = (one, other) =>
  Math.min(one.right, other.right) - Math.max(one.left, other.left) > SLACK &&
  Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > SLACK;

/** A button that answers another prompt is another control, though it may look the same. */
const isSame = (one, other) => one.element === other.element && one.prompt === other.prompt;

const isUnmoved = (one, other) =>
  isSame(one, other) && ["left", "top"].every((side) => Math.abs(one.box[side] - other.box[side]) <= SLACK);

const places = () =>
  [...document.querySelectorAll(CONTROLS)].map((element) => ({
    element,
    prompt: element.closest("[data-prompt]")?.dataset.prompt,
    box: element.getBoundingClientRect(),
  }));

const isGuarded = ({ target }) => Boolean(target.closest?.('.stage [aria-disabled="true"]'));

export class ClickGuard {
  #vacated = []; // places that a control has left, each with the time `until` which it is guarded
  #timers = new WeakMap();

  constructor(signal) {
    let wasPressedEarly = false;
    const swallow = (event) => {
      if (!isGuarded(event) && !(wasPressedEarly && event.detail)) return;
      event.preventDefault();
      event.stopPropagation();
    };
    addEventListener("pointerdown", (event) => (wasPressedEarly = isGuarded(event)), {
      signal,
      capture: true,
    });
    addEventListener("click", swallow, { signal, capture: true });
  }

  /** Runs `draw`, and disables for a moment whatever that puts where another control has just been. */
  around(draw) {
    if (!preferences().guardsClicks) return draw();
    const before = places();
    draw();
    const [after, now] = [places(), performance.now()];
    const missingFrom = (others) => (place) => !others.some((other) => isUnmoved(place, other));
    this.#vacated = [
      ...this.#vacated.filter(({ until }) => until > now),
      ...before.filter(missingFrom(after)).map((place) => ({ ...place, until: now + GUARD_MILLIS })),
    ];
    for (const place of after.filter(missingFrom(before))) {
      const taken = this.#vacated.findLast((old) => !isSame(old, place) && overlap(old.box, place.box));
      if (taken) this.#disable(place.element, taken.until - now);
    }
  }

  #disable(element, millis) {
    const enable = () => element.removeAttribute("aria-disabled");
    element.setAttribute("aria-disabled", "true");
    clearTimeout(this.#timers.get(element));
    this.#timers.set(element, setTimeout(enable, millis));
  }
}
