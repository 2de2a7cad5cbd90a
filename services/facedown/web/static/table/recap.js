// The result of the last hand. It stays on the felt while the next is played, until it has been read.

import { h } from "../ui/dom.js";
import { button } from "../ui/widgets.js";

const READING_MILLIS = 5000; // a move made sooner than this does not put the result away

export class Recap {
  #shown = {}; // the `hand` whose result is the latest, `since` when, and whether it `isRead`

  draw(scene, changed) {
    const { hand, content } = (scene.view && scene.display.recap?.(scene)) ?? {};
    if (hand !== this.#shown.hand) this.#shown = { hand, since: Date.now() };
    if (!hand || this.#shown.isRead) return null;
    const close = () => {
      this.#shown.isRead = true;
      changed();
    };
    return h(
      ".recap",
      { key: hand, role: "status" },
      content,
      button("×", close, ".quiet", { "aria-label": "Put the result away" }),
    );
  }

  /** The player has made a move other than a pass. */
  moved(scene) {
    const { hand, since } = this.#shown;
    if (scene.display.handNumber(scene) > hand && Date.now() - since >= READING_MILLIS)
      this.#shown.isRead = true;
  }
}
