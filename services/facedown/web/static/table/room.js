// The room: the table with its banner, the dock under it, and the story beside it or, on a phone, over it.

import { h } from "../ui/dom.js";
import { button, forScreenReaders } from "../ui/widgets.js";
import { latest, storyLog } from "./story.js";

const STORY_LINES = 500; // drawn at first, and added by each press for earlier ones

const chatLines = ({ story, me }) => story.filter(({ kind, seat }) => kind === "chat" && seat !== me).length;

export class Room {
  #changed;
  #isStoryOpen = false;
  #chatRead = 0;
  #lines = STORY_LINES;

  constructor(changed) {
    this.#changed = changed;
  }

  toggleStory() {
    this.#isStoryOpen = !this.#isStoryOpen;
    this.#changed();
  }

  /** For the bar. It shows only on a screen that has no room for the story beside the table. */
  storyButton(scene, label = "Story") {
    if (this.#isStoryOpen) this.#chatRead = chatLines(scene);
    const unread = scene.isLive ? chatLines(scene) - this.#chatRead : 0;
    const content = [label, unread > 0 && h("span.badge.turn", unread, forScreenReaders(" unread"))];
    return button(content, () => this.toggleStory(), ".quiet.story-button", {
      "aria-expanded": this.#isStoryOpen,
    });
  }

  /** The story stands between `above` and `below`. */
  draw(scene, { notices, ring, tip, dock, isAsked, above, below }) {
    const earlier = () => {
      this.#lines += STORY_LINES;
      this.#changed();
    };
    return h(
      `main.room.${scene.display.theme}`,
      {
        "data-seq": scene.update.seq,
        class: { crowded: scene.table.players.length > 6, "story-open": this.#isStoryOpen },
      },
      h(
        ".stage",
        h(".notices", notices),
        h(".banner", scene.view && scene.display.banner(scene)),
        ring,
        scene.view && latest(scene.story),
        tip,
        h("section.dock", { tabindex: -1, "aria-label": "Controls", class: { asked: isAsked } }, dock),
      ),
      h(
        "aside.side",
        { "aria-label": "Story and chat" },
        above,
        scene.view && scene.display.ledger(scene),
        storyLog(scene.story, this.#lines, earlier),
        below,
      ),
    );
  }
}

/** Draws what needs the places of the seats, which are known only once they are on the page. */
export function decorate(scene) {
  const ring = document.querySelector(".ring");
  if (ring && scene.view) scene.display.decorate(ring, scene);
}
