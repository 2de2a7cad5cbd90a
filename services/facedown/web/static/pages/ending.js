// A table that has ended: the result, what this page has checked, and what to do next.

import { rematch } from "../client/joining.js";
import { attempt } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, link } from "../ui/widgets.js";
import { listed } from "../ui/words.js";
import { sentence } from "../table/story.js";
import { myName } from "./lobby.js";
import { downloadReceipt, downloadRecord } from "./records.js";

export function outcome(scene) {
  const closed = scene.story.findLast(({ kind }) => kind === "closed");
  const { headline, detail } = closed ? { headline: sentence(closed) } : scene.display.result(scene);
  return [h("h2.outcome", headline), detail];
}

export function ending(scene, { session, once }) {
  const { tableId, seating, owner } = session;
  const hasRecord = seating || scene.table.openRecord;
  const again = () =>
    once(async () => {
      const table = await rematch(tableId, session.player?.name ?? myName());
      location.hash = `#/table/${table.id}`;
    });
  return [
    outcome(scene),
    checked(scene, session),
    h(
      ".actions",
      (seating || owner) &&
        button("Rematch", again, ".action.primary", {
          title: "Everyone who asks for a rematch meets at the same new table.",
        }),
      hasRecord && link("Replay", `#/replay/${tableId}`, ".button.action"),
      seating && button("Save receipt", () => attempt(() => downloadReceipt(session)), ".quiet"),
      hasRecord &&
        button("Save record", () => attempt(() => downloadRecord(tableId, seating?.token)), ".quiet"),
      link("Lobby", "#/", ".button.quiet"),
    ),
  ];
}

function checked(scene, { faults, seating, signaturesChecked }) {
  if (faults.size)
    return h("p.check.bad", "✗ The host failed this page's checks. Save your receipt and the record.");
  const facts = [
    "the host's secret is the one that it committed to",
    scene.view && seating?.entropy && "your entropy is among the shuffle's inputs",
    signaturesChecked && "the host signed the game",
  ];
  const rest = signaturesChecked ? "" : " This browser cannot check signatures here; “facedown audit” can.";
  return h("p.check.good", `✓ Checked: ${listed(facts.filter(Boolean))}.${rest}`);
}
