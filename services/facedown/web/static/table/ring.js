// The felt, with the seats clockwise around it and the viewer's at the bottom.

import { h } from "../ui/dom.js";
import { button } from "../ui/widgets.js";
import { backs, badge, clock } from "./pieces.js";

export const NARROW = matchMedia("(max-width: 700px)");

const ABSENCES = { PRESENCE_AWAY: "away", PRESENCE_LEFT: "left" };

/** How many of the other seats sit on each side of the viewer, and along each short edge. */
function arrangement(count) {
  if (!NARROW.matches) return { flank: count >= 11 ? 2 : Number(count >= 8), side: Number(count >= 4) };
  const flank = Number(count >= 7);
  return { flank, side: Math.max(0, Math.ceil((count - 1 - 2 * flank - 3) / 2)) };
}

/** `seatPicker(seat)` gives `{ picked, pick }` for a seat that a click may choose. `extra(player)` adds to a seat. */
export function ring(scene, { seatPicker, extra, centre } = {}) {
  const { players } = scene.table;
  const first = Math.max(
    0,
    players.findIndex(({ seat }) => seat === scene.me),
  );
  const seats = [...players.slice(first), ...players.slice(0, first)].map((player) =>
    seatAt(scene, player, seatPicker?.(player.seat), extra?.(player)),
  );
  const { flank, side } = arrangement(seats.length);
  const bottom = seats.splice(0, 1 + flank).reverse();
  bottom.push(...seats.splice(seats.length - flank).reverse());
  const [left, right] = [seats.splice(0, side), seats.splice(seats.length - side)];
  return h(
    `section.ring.${scene.display.theme}`,
    { "aria-label": "The table", class: { crowded: players.length > 6, sideless: !side } },
    h(".felt"),
    h(".edge.left", left),
    h(".edge.top", seats),
    h(".edge.right", right),
    h(".edge.bottom", bottom),
    h(".centre", scene.view ? scene.display.centre(scene) : centre),
    h(".overlay", { unmanaged: true }),
  );
}

function seatAt(scene, { seat, presence, bot }, seatPicker, extra) {
  const name = scene.name(seat);
  const isFree = presence === "PRESENCE_FREE";
  const asked = scene.waiting.find((each) => each.seat === seat);
  const { states, marks, held, said, body } = scene.view ? scene.display.seat(scene, seat) : {};
  const classes = {
    ...states,
    free: isFree,
    mine: seat === scene.me,
    asked: asked && scene.waiting.length === 1,
    picked: seatPicker?.picked,
  };
  const hasClock = scene.isLive && asked?.deadline && !bot;
  return h(
    ".seat",
    { key: seat, role: "group", "aria-label": name, "data-seat": seat, class: classes },
    h(
      ".plate",
      !isFree &&
        h(
          "span.avatar",
          { "aria-hidden": true, style: { "--hue": seat.slice(1) * 137 } },
          bot ? seat.slice(1) : [...name][0],
        ),
      h("bdi.name", { title: name }, isFree ? "Free seat" : name),
      held > 0 && backs(held),
    ),
    h(
      ".tabs",
      seat === scene.me && scene.isLive && badge("you"),
      marks,
      ABSENCES[presence] && badge(ABSENCES[presence]),
      asked && badge(hasClock ? clock(asked.deadline) : "to act", ".turn"),
    ),
    said && h(".said", { key: "said" }, said),
    body,
    extra,
    // Hidden from the keyboard, which picks a seat in the controls.
    seatPicker && button("", seatPicker.pick, ".target", { tabindex: -1, "aria-hidden": true }),
  );
}
