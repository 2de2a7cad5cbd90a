// What surrounds every page.

import { latest, storyLog } from "../table/story.js";
import { h } from "../ui/dom.js";
import { link } from "../ui/widgets.js";

export const bar = (title, ...tools) =>
  h(
    "header.bar",
    h(
      "a.brand",
      { href: "#/", "aria-label": "Facedown: the lobby" },
      h("img", { src: "icon.svg", alt: "" }),
      h("span", "Facedown"),
    ),
    title && h("h1", title),
    h("nav.tools", { "aria-label": "Tools" }, tools),
  );

export const plainPage = (...content) => [bar(""), h("main.plain", content)];

export const errorPage = (message) =>
  plainPage(
    h("h1", "That did not work"),
    h("p.notice.bad", { role: "alert" }, message),
    link("Back to the lobby", "#/"),
  );

/** The table with its banner, the `dock` under it, and the story beside it, between `above` and `below`. */
export function tableLayout(scene, { notices, ring, dock, isAsked, above, below }) {
  return h(
    `main.room.${scene.display.theme}`,
    { "data-seq": scene.update.seq },
    h(
      ".stage",
      h(".notices", notices),
      h(".banner", scene.view && scene.display.banner(scene)),
      ring,
      scene.view && latest(scene.story),
      h("section.dock", { tabindex: -1, "aria-label": "Controls", class: { asked: isAsked } }, dock),
    ),
    h(
      "aside.side",
      { "aria-label": "Story and chat" },
      above,
      scene.view && scene.display.ledger(scene),
      storyLog(scene.story),
      below,
    ),
  );
}

/** Draws what needs the places of the seats, which are known only once they are on the page. */
export function decorate(scene) {
  const ring = document.querySelector(".ring");
  if (ring && scene.view) scene.display.decorate(ring, scene);
}
