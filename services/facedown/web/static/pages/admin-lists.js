// The long lists of the admin's pages.

import { call } from "../client/api.js";
import { attempt } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button } from "../ui/widgets.js";

/** A list that grows a page at a time. */
export function listing(rpc, request, name, token) {
  return {
    items: [],
    halted: [],
    pageToken: "",
    async more() {
      const { pageToken } = this;
      const page = await call(rpc, { ...request, pageToken }, token);
      if (pageToken !== this.pageToken) return; // a second click got here first
      this.items.push(...(page[name] ?? []));
      this.halted.push(...(page.haltedTableIds ?? []));
      this.pageToken = page.nextPageToken;
    },
  };
}

export const listSection = (title, list, draw, { row, empty, tools, above }) =>
  h(
    "section.stacked",
    { "aria-label": title },
    h(".row", h("h2", title), tools),
    above,
    list.items.length ? h("ul.rows", list.items.map(row)) : h("p.empty", empty),
    list.pageToken && button("Show more", () => attempt(() => list.more().then(draw))),
  );
