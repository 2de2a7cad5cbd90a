// What the admin does about one player: muting, banning, exporting and deleting it.

import { call } from "../client/api.js";
import { newId } from "../client/bytes.js";
import { confirmed, oneAtATime, openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, field, form, select } from "../ui/widgets.js";
import { when } from "../ui/words.js";
import { nameOf, untilWhen } from "./other-people.js";
import { exportPlayer } from "./player.js";

const DAY = 86_400;
const SPANS = [
  [3600, "An hour"],
  [DAY, "A day"],
  [7 * DAY, "A week"],
  [30 * DAY, "30 days"],
  [365 * DAY, "A year"],
  [0, "For good"],
];
const KINDS = [
  ["SANCTION_KIND_MUTE", "Mute: plays on, but cannot chat"],
  ["SANCTION_KIND_BAN", "Ban: bots take over their seats"],
];

export function actRow({ id, player, kind, lifts, reason, createTime, endTime, inForce }, ...tools) {
  const done = kind === "SANCTION_KIND_BAN" ? "banned" : "muted";
  const what = lifts ? `is no longer ${done}` : `${inForce ? "is" : "was"} ${done} ${untilWhen(endTime)}`;
  return h(
    "li",
    { key: id },
    h(
      "div",
      h("p", nameOf(player), ` ${what}.`),
      reason && h("q", h("bdi", reason)),
      h("small", when(createTime)),
    ),
    tools,
  );
}

export async function openPlayer(playerId, token, changed) {
  const ask = (rpc, fields) => call(rpc, { playerId, ...fields }, token);
  const { player } = await ask("PlayerService/GetPlayer");
  const { acts = [] } = await ask("ModerationService/ListModerationActs");
  const once = oneAtATime();
  const act = (rpc, fields) =>
    once(() => ask(`ModerationService/${rpc}`, { requestId: newId(), ...fields }).then(changed));
  const erase = () =>
    confirmed("Delete this player", "It cannot be undone. Any ban is forgotten with the player.", () =>
      ask("PlayerService/DeletePlayer").then(changed),
    );
  let [[kind], [seconds]] = [KINDS[0], SPANS[1]];
  openDialog("A player", () => [
    h("p", nameOf(player), " ", h("small", playerId)),
    acts.length > 0 &&
      h(
        "ul.rows",
        acts.map((each) =>
          actRow(each, each.inForce && button("Lift", () => act("LiftSanction", { kind: each.kind }))),
        ),
      ),
    !player.deleted && [
      form(
        ".stacked",
        ({ reason }) =>
          act("ImposeSanction", { kind, reason, ...(seconds ? { seconds } : { forGood: true }) }),
        field(
          "Sanction",
          select(KINDS, kind, (chosen) => (kind = chosen)),
        ),
        field(
          "How long",
          select(SPANS, seconds, (chosen) => (seconds = chosen)),
        ),
        field(
          "Reason",
          h("input", { name: "reason", required: true, maxlength: 200, autocomplete: "off" }),
          "The player is told it.",
        ),
        h("button.primary", { type: "submit" }, "Impose it"),
      ),
      h(
        ".row",
        button("Export their data", () => once(() => exportPlayer(player, ask))),
        button("Delete this player", erase),
      ),
    ],
  ]);
}
