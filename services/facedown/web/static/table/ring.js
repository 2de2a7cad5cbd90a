// The felt, with the seats clockwise around it and the viewer's at the bottom. On a phone they are a grid.

import { openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button } from "../ui/widgets.js";
import { backs, badge, clock } from "./pieces.js";
import { PHONE } from "./screen.js";

const ABSENCES = { PRESENCE_AWAY: "away", PRESENCE_LEFT: "left" };

/**
 * `seatPicker(seat)` gives `{ slot, picked, pick }` for a seat that a click may choose. `extra(player)` adds to
 * a seat, `centre` stands in the middle before the game, and `recap` during it.
 */
export function ring(scene, { seatPicker, extra, centre, recap } = {}) {
  const { players } = scene.table;
  const first = Math.max(
    0,
    players.findIndex(({ seat }) => seat === scene.me),
  );
  const seats = [...players.slice(first), ...players.slice(0, first)].map((player) =>
    seatAt(scene, player, seatPicker?.(player.seat), extra?.(player)),
  );
  const middle = h(".centre", { key: "centre" }, scene.view ? scene.display.centre(scene, recap) : centre);
  return h(
    `section.ring.${scene.display.theme}`,
    { "aria-label": "The table", class: { sideless: seats.length < 4 } },
    h(".felt"),
    (PHONE.matches ? inGrid : around)(seats, middle, scene.me),
    h(".overlay", { unmanaged: true }),
  );
}

function around(seats, middle) {
  const [flank, side] = [seats.length >= 11 ? 2 : Number(seats.length >= 8), Number(seats.length >= 4)];
  const bottom = seats.splice(0, 1 + flank).reverse();
  bottom.push(...seats.splice(seats.length - flank).reverse());
  const [left, right] = [seats.splice(0, side), seats.splice(seats.length - side)];
  return [
    h(".edge.left", left),
    h(".edge.top", seats),
    h(".edge.right", right),
    h(".edge.bottom", bottom),
    middle,
  ];
}

/** In the order of play, ending with the viewer, who sits under the middle if there is room. */
function inGrid([own, ...others], middle, me) {
  const grid = (key, seats) => h(".seats", { key }, seats);
  if (!me) return [grid("all", [own, ...others]), middle];
  return others.length < 5
    ? [grid("others", others), middle, grid("own", own)]
    : [grid("all", [...others, own]), middle];
}

function seatAt(scene, { seat, presence, bot }, seatPicker, extra) {
  const name = scene.name(seat);
  const isFree = presence === "PRESENCE_FREE";
  const asked = scene.waiting.find((each) => each.seat === seat);
  const { states, marks, held, said, body, about } = scene.view ? scene.display.seat(scene, seat) : {};
  const classes = {
    ...states,
    free: isFree,
    mine: seat === scene.me,
    asked: asked && scene.waiting.length === 1,
    picked: seatPicker?.picked,
  };
  const hasClock = scene.isLive && asked?.deadline && !bot;
  const explain = () => openDialog(name, about);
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
      h(
        ".tabs",
        seat === scene.me && scene.isLive && badge("you", ".you"),
        marks,
        ABSENCES[presence] && badge(ABSENCES[presence]),
        asked &&
          (hasClock ? badge(clock(asked.deadline), ".turn") : badge(h("span", "to act"), ".turn.to-act")),
      ),
      held > 0 && backs(held),
    ),
    body,
    said && h(".said", { key: "said" }, said),
    extra,
    seatPicker
      ? target(name, seat, seatPicker)
      : about && PHONE.matches && button("", explain, ".target", { "aria-label": `About ${name}` }),
  );
}

/** A phone picks a seat only here. Elsewhere the keyboard picks it in the controls. */
function target(name, seat, { slot, picked, pick }) {
  const props = PHONE.matches
    ? { "aria-label": `Pick ${name}`, "aria-pressed": picked, "data-pick": slot, "data-option": seat }
    : { tabindex: -1, "aria-hidden": true };
  return button("", pick, ".target.pickable", { key: "target", ...props });
}
