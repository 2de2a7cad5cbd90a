// A recorded game, stepped through on the same table, as any seat or with all cards up.

import { call, stream } from "../client/api.js";
import { gameTitle } from "../client/host.js";
import { recordToken } from "../client/player.js";
import { Recording } from "../client/recording.js";
import { adminToken, savedTable } from "../client/storage.js";
import { waitingFor } from "../table/controls.js";
import { hand } from "../table/hand.js";
import { ring } from "../table/ring.js";
import { Room, decorate } from "../table/room.js";
import { nameAt, sceneOf, withNames } from "../table/scene.js";
import { attempt } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, field, link, select } from "../ui/widgets.js";
import { listed, timeOfDay } from "../ui/words.js";
import { openReport, quoted, rulingLine, verdictHeadline, verdictNotice } from "./disputes.js";
import { outcome } from "./ending.js";
import { bar, plainPage } from "./frame.js";
import { downloadRecord, fileNotice, opened, recordPicker } from "./records.js";
import { refusalPage, replayRoute, share } from "./replay-access.js";

const STEP_MILLIS = 900;
const CAUSES = { clock: "by the clock", bot: "by a bot", owner: "by the owner", admin: "by the admin" };

export async function replayPage(page) {
  const { id, query, signal, show } = page;
  if (!id && !opened.record) return show(plainPage(h("h1", "Step through a game"), recordPicker()));
  const token = id ? query.get("share") || (await tokenFor(page)) : "";
  show(plainPage(h("p.empty", "Auditing the record…")));
  const recording = new Recording();
  const source = id ? { tableId: id } : { record: opened.record };
  try {
    for await (const part of stream("AuditService/ReplayRecord", source, token, signal)) recording.add(part);
  } catch (error) {
    return show(refusalPage(error, page));
  }
  if (!recording.steps.length)
    return show(
      plainPage(
        h("h1", id ? "Replay" : opened.name),
        verdictNotice(recording.verdict),
        link("Back to the lobby", "#/"),
      ),
    );
  // A player who had no seat here is refused, and has no disputes.
  const listing = token && call("AuditService/ListDisputes", { tableId: id }, token).catch(() => ({}));
  const { disputes = [] } = (await listing) ?? {};
  if (!signal.aborted) new Replay(page, recording, token, disputes).draw();
}

/** The admin's look at a game in play is a public event, so it waits for a click. */
async function tokenFor({ id, show }) {
  const [seat, admin] = [recordToken(savedTable(id)), adminToken()];
  if (!admin) return seat;
  const { update } = await call("TableService/GetTable", { tableId: id });
  if (update.over) return admin;
  return new Promise((resolve) => {
    const look = button("Look at all cards", () => resolve(admin), ".primary");
    show(
      plainPage(
        h("h1", "This game is still in play"),
        h("p", "If you look at its cards, everyone at the table is told."),
        h(".row", look, link("Back", "#/admin")),
      ),
    );
  });
}

class Replay {
  #timer = 0;
  #room = new Room(() => this.draw());

  constructor(page, recording, token, disputes) {
    Object.assign(this, { page, recording, token, disputes });
    const { query, signal } = page;
    const { hands = [] } = recording.verdict;
    const viewers = ["spectator", ...recording.table.players.map(({ seat }) => seat)];
    const wanted = hands.find(({ number }) => number === Number(query.get("hand"))) ?? hands[0];
    this.viewer = viewers.includes(query.get("as")) ? query.get("as") : "";
    this.seq = recording.nearest(parseInt(query.get("at")) || wanted?.firstSeq || 1);
    document.title = `Replay · ${gameTitle(recording.table.game)} · Facedown`;
    addEventListener("resize", () => this.draw(), { signal });
    addEventListener("keydown", (event) => this.#key(event), { signal });
    signal.addEventListener("abort", () => clearInterval(this.#timer));
  }

  get #route() {
    const { id, query } = this.page;
    return replayRoute(id, { at: this.seq, as: this.viewer, share: query.get("share") });
  }

  go(seq) {
    this.seq = this.recording.nearest(seq);
    if (this.seq === this.recording.steps.length) this.#stop();
    this.draw();
    // The URL is updated after a pause in stepping, since browsers limit how often it may change.
    clearTimeout(this.addressing);
    const follow = () => this.page.signal.aborted || history.replaceState(null, "", this.#route);
    if (this.page.id) this.addressing = setTimeout(follow, 300);
  }

  draw() {
    const { page, recording, token } = this;
    const scene = sceneOf(recording.at(this.seq, this.viewer));
    const dock = [
      this.#transport(),
      this.#moment(scene),
      scene.me && scene.view && hand(scene),
      scene.update.over && outcome(scene),
    ];
    page.show(
      bar(
        page.id ? "Replay" : opened.name,
        this.#room.storyButton(scene),
        page.id && button("Share", () => attempt(() => share(this)), ".quiet"),
        page.id && button("Save record", () => attempt(() => downloadRecord(page.id, token)), ".quiet"),
      ),
      this.#room.draw(scene, { notices: this.#headline(), ring: ring(scene), dock, above: this.#findings() }),
    );
    decorate(scene);
  }

  #key(event) {
    const to = { ArrowLeft: this.#beside(-1), ArrowRight: this.#beside(1) }[event.key];
    if (to && !event.altKey && !event.target.matches("input, select, dialog *")) this.go(to);
  }

  /** The nearest event in this direction at which something was told: most passes are skipped. */
  #beside(direction) {
    const { steps } = this.recording;
    let seq = this.seq + direction;
    while (seq > 1 && seq < steps.length && !steps[seq - 1].update.happenings) seq += direction;
    return Math.max(1, seq);
  }

  #stop() {
    clearInterval(this.#timer);
    this.#timer = 0;
  }

  #playOrPause() {
    if (this.#timer) this.#stop();
    else this.#timer = setInterval(() => this.go(this.#beside(1)), STEP_MILLIS);
    this.draw();
  }

  #transport() {
    const { steps, table, verdict } = this.recording;
    const { hands = [] } = verdict;
    const seats = table.players.map(({ seat }) => [seat, nameAt(table, seat)]);
    const viewers = [["", "All cards up"], ["spectator", "A spectator"], ...seats];
    const seeAs = (viewer) => {
      this.viewer = viewer;
      this.go(this.seq);
    };
    const jump = (sign, label, seq) =>
      button(sign, () => this.go(seq), ".step", { "aria-label": label, title: label });
    const handNow = hands.findLast(({ firstSeq }) => firstSeq <= this.seq) ?? hands[0];
    const oninput = ({ target }) => this.go(Number(target.value));
    return h(
      ".transport",
      h(
        ".row",
        jump("«", "First event", 1),
        jump("‹", "Back", this.#beside(-1)),
        button(this.#timer ? "Pause" : "Play", () => this.#playOrPause(), ".primary"),
        jump("›", "Forward", this.#beside(1)),
        jump("»", "Last event", steps.length),
      ),
      h("input", {
        type: "range",
        min: 1,
        max: steps.length,
        value: this.seq,
        oninput,
        "aria-label": "Event",
      }),
      hands.length > 1 &&
        field(
          "Hand",
          select(
            hands.map(({ number, firstSeq }) => [firstSeq, String(number)]),
            handNow.firstSeq,
            (seq) => this.go(seq),
          ),
        ),
      field("See as", select(viewers, this.viewer, seeAs)),
    );
  }

  /** What this event was, and what the viewer could do next. */
  #moment(scene) {
    const { steps } = this.recording;
    const { cause, seat, move, update } = steps[this.seq - 1];
    const isKnown = move && (!this.viewer || this.viewer === seat);
    const verbs = [...new Set(scene.update.prompt?.choices.map(({ verb }) => verb))];
    const next = verbs.length
      ? `${scene.name(scene.me)} may choose: ${listed(verbs.map((verb) => scene.display.action(scene, verb).label))}.`
      : waitingFor(scene);
    return h(
      "p.moment",
      { "aria-live": "polite" },
      h("small", `Event ${this.seq} of ${steps.length} · ${timeOfDay(update.time)} `),
      isKnown &&
        h("span", withNames(scene.table, `${seat}: ${move}${cause in CAUSES ? `, ${CAUSES[cause]}` : ""}. `)),
      scene.waiting.length > 0 && h("span", next),
    );
  }

  /** The verdict's first line, for a screen on which the findings are behind a button. */
  #headline() {
    const { verdict, hostKeyIsKnown } = this.recording;
    const isForeign = !this.page.id && !hostKeyIsKnown && verdict.status === "VERDICT_STATUS_PASSED";
    return h(
      ".headline",
      verdictHeadline(verdict, () => this.#room.toggleStory(), isForeign),
    );
  }

  #findings() {
    const { verdict, table } = this.recording;
    const disputed = (dispute) => {
      const span = verdict.hands?.find(({ number }) => number === dispute.hand);
      return h(
        ".notice",
        h(
          "p",
          h("bdi", nameAt(table, dispute.seat)),
          ` disputes hand ${dispute.hand}: `,
          quoted(dispute.note),
        ),
        dispute.ruling && h("p", rulingLine(dispute.ruling)),
        h(
          ".row",
          span && button("Go to the hand", () => this.go(span.firstSeq), ".pill"),
          button(
            "Report",
            () => openReport(dispute, this.token, { isFiler: this.token !== adminToken() }),
            ".pill",
          ),
        ),
      );
    };
    return h(
      ".findings",
      !this.page.id && fileNotice(this.recording),
      verdictNotice(verdict, (seq) => this.go(seq)),
      this.disputes.map(disputed),
    );
  }
}
