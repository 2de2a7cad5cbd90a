// A table that has ended: the result, what this page has checked, and what to do next.

import { knowsDeal } from "../client/deals.js";
import { hasEd25519 } from "../client/keys.js";
import { attempt } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, link } from "../ui/widgets.js";
import { listed } from "../ui/words.js";
import { sentence } from "../table/story.js";
import { onwardLink, tournamentNews } from "./moving-on.js";
import { ratingNews } from "./rating-news.js";
import { downloadReceipt, downloadRecord } from "./records.js";
import { rematchButton, rematchNews } from "./rematch.js";

const CHECKS = {
  secret: "the host's secret is the one that it committed to",
  entropy: "your entropy is in the shuffle",
  deal: "your first cards are the shuffle's",
  signature: "the host signed the game",
};

export function outcome(scene) {
  const closed = scene.story.findLast(({ kind }) => kind === "closed");
  const { headline, detail } = closed ? { headline: sentence(closed) } : scene.display.result(scene);
  return [h("h2.outcome", headline), detail];
}

export function ending(scene, page) {
  const { session } = page;
  const { tableId, recordToken } = session;
  const hasRecord = recordToken || scene.table.openRecord;
  return [
    outcome(scene),
    checked(scene, session),
    ratingNews(page),
    rematchNews(page),
    tournamentNews(page),
    h(
      ".actions",
      !scene.table.tournamentId && rematchButton(page),
      onwardLink(scene.table),
      hasRecord && link("Replay", `#/replay/${tableId}`, ".button.action"),
      page.recovery?.button(),
      session.receipt && button("Save receipt", () => attempt(() => downloadReceipt(session)), ".quiet"),
      hasRecord && button("Save record", () => attempt(() => downloadRecord(tableId, recordToken)), ".quiet"),
      link("Lobby", "#/", ".button.quiet"),
    ),
  ];
}

/** A verdict in plain words. Behind it is what was checked, and then what was not. */
function checked({ table, view, me, name }, { checks: { faults, done }, seating }) {
  if (faults.size)
    return h("p.check.bad", "✗ The host failed this page's checks. Save your receipt and the record.");
  const facts = Object.keys(CHECKS).filter((check) => done.has(check));
  const leftOut = table.players.filter(({ entropyLeftOut }) => entropyLeftOut).map(({ seat }) => name(seat));
  const gaps = [
    leftOut.length > 0 && `The shuffle did without the entropy of ${listed(leftOut)}.`,
    view &&
      me &&
      !seating.entropy &&
      "This device did not take the seat, so it cannot vouch for its entropy.",
    !hasEd25519 && "This browser cannot check signatures here; “facedown audit” can.",
    view && !knowsDeal(table.game) && "This page cannot work out this game's deal.",
    view && "The rest of the game is left to the audit.",
  ];
  const isFair = ["secret", "entropy", "deal"].every((check) => done.has(check)) && !leftOut.length;
  const verdict = isFair
    ? "The deal was checked and is fair."
    : view
      ? "The deal was checked in part, and nothing is amiss."
      : "No cards were dealt.";
  return h(
    "details.check.good",
    h("summary", `✓ ${verdict}`),
    h(
      "p",
      `Checked: ${listed(facts.map((check) => CHECKS[check]))}. `,
      h("small", gaps.filter(Boolean).join(" ")),
    ),
  );
}
