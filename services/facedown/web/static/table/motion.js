// Places on the felt, and things that slide between them.

const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

/** The point `gap` pixels in front of a seat, in the ring's coordinates. Without a seat, the middle. */
export function pointAt(ring, seat, gap = 0) {
  const whole = ring.getBoundingClientRect();
  const middleOf = (box) => [box.left + box.width / 2 - whole.left, box.top + box.height / 2 - whole.top];
  const middle = middleOf(ring.querySelector(".centre").getBoundingClientRect());
  if (!seat) return middle;
  const box = ring.querySelector(`[data-seat="${CSS.escape(seat)}"]`).getBoundingClientRect();
  const [x, y] = middleOf(box);
  const [across, down] = [middle[0] - x, middle[1] - y];
  const part = Math.min(1, (box.width / 2 + gap) / Math.abs(across), (box.height / 2 + gap) / Math.abs(down));
  return [x + across * part, y + down * part];
}

export const at = ([x, y]) => `calc(${x}px - 50%) calc(${y}px - 50%)`;

export function slide(element, from, to, timing = {}) {
  const duration = REDUCED_MOTION.matches ? 0 : 550;
  return element.animate({ translate: [at(from), at(to)] }, { duration, easing: "ease-in-out", ...timing });
}
