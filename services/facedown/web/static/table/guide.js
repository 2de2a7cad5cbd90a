// The guided first hand: a tip for each step, until the hand is over or the player skips it.

import { preferences, savePreferences } from "../client/storage.js";
import { h } from "../ui/dom.js";
import { button } from "../ui/widgets.js";

const remember = (game, isDone) => savePreferences({ guided: { ...preferences().guided, [game]: isDone } });

export class Guide {
  #hand; // the number of the hand that is being explained

  /** The `text` for this moment, and whether a window `waits` for it to be read; or nothing. */
  tip(scene) {
    const { table, display, me, view, update } = scene;
    if (!me || !view || update.over || !display.tip || preferences().guided[table.game]) return undefined;
    this.#hand ??= display.handNumber(scene);
    return display.tip(scene, display.handNumber(scene) > this.#hand);
  }

  draw(scene, changed) {
    const tip = this.tip(scene);
    const end = () => {
      remember(scene.table.game, true);
      changed();
    };
    return (
      tip &&
      h(
        ".tip",
        { role: "note", "aria-label": "Guide" },
        h("p", { "aria-live": "polite" }, tip.text),
        button(tip.isLast ? "Done" : "Skip", end, ".pill", { "aria-description": "Ends the guide" }),
      )
    );
  }

  /** The player has made a move, and so has read the tip. */
  moved(scene) {
    if (this.tip(scene)?.isLast) remember(scene.table.game, true);
  }

  restart({ table }) {
    this.#hand = undefined;
    remember(table.game, false);
  }
}
