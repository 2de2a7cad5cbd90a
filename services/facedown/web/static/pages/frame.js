// What surrounds every page.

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
