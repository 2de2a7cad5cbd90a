// A replayed record with all cards up, from which any viewer's knowledge at any event follows.

/** A built-in game gives a seat only its own fields. Any other gives it a whole view. */
const wholeView = (game, shared, own = {}) =>
  own.board ? own : { ...shared, [game]: { ...shared[game], ...own[game] } };

export class Recording {
  verdict;
  /** As it was at the end. */
  table;
  /** A file's host key is one of this host's. */
  hostKeyIsKnown;
  /** The step of event `seq` is at `seq - 1`. Each has the `table` as it then was. */
  steps = [];

  #story = [];

  /** Takes the next response of ReplayRecord. */
  add({ verdict, table, hostKeyIsKnown, steps = [] }) {
    this.verdict ??= verdict;
    this.table ??= table;
    this.hostKeyIsKnown ??= hostKeyIsKnown;
    for (const { seats = [], ...step } of steps) {
      const { seq, happenings = [], table: then = this.steps.at(-1).table } = step.update;
      this.steps.push({ ...step, seats, table: then });
      const audience = (index) =>
        seats.filter(({ secrets }) => secrets?.includes(index)).map(({ seat }) => seat);
      this.#story.push(
        ...happenings.map((each, index) => ({ ...each, seq, table: then, audience: audience(index) })),
      );
    }
  }

  nearest(seq) {
    return Math.min(this.steps.length, Math.max(1, seq));
  }

  /** The arguments for `sceneOf`. `viewer` is a seat, "spectator", or "" for all cards up. */
  at(seq, viewer) {
    const { update, seats, table } = this.steps[seq - 1];
    const isKnown = ({ secret, audience }) => !viewer || !secret || audience.includes(viewer);
    const story = this.#story.filter((each) => each.seq <= seq && isKnown(each));
    if (!viewer)
      return {
        table,
        update,
        story,
        open: Object.fromEntries(seats.map((each) => [each.seat, each.view ?? {}])),
      };
    if (viewer === "spectator") return { table, update, story };
    const own = seats.find(({ seat }) => seat === viewer) ?? {};
    const view = update.view && wholeView(table.game, update.view, own.view);
    return { table, update: { ...update, view, prompt: own.prompt }, story, me: viewer };
  }
}
