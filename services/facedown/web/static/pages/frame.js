// What surrounds every page.

import { h } from "../ui/dom.js";
import { button, link } from "../ui/widgets.js";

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

export const waitingPage = () => plainPage(h("h1.empty", { "aria-live": "polite" }, "Waiting for the host…"));

export const errorPage = (message, retry) =>
  plainPage(
    h("h1", "That did not work"),
    h("p.notice.bad", { role: "alert" }, message),
    h(".row", retry && button("Try again", retry, ".primary"), link("Back to the lobby", "#/")),
  );
