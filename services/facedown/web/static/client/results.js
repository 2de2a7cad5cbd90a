// Reading results and ratings.

import { call } from "./api.js";
import { SignedOut, callAsPlayer } from "./player.js";
import { adminToken } from "./storage.js";

/** With whatever token this browser has, since an unlisted table's id is only for its players and the admin. */
export async function listResults(request) {
  const rpc = "ClubService/ListResults";
  if (adminToken()) return call(rpc, request, adminToken());
  return callAsPlayer(rpc, request).catch((error) => {
    if (error instanceof SignedOut) return call(rpc, request);
    throw error;
  });
}

/** A player's last `most` rated games, oldest first, each with the `rating` after it and its `change`. */
export async function ratingHistory(playerId, game, most) {
  const { points = [] } = await call("ClubService/GetRatingHistory", { playerId, game, pageSize: most });
  return points.reverse().map((point) => ({ rating: 0, change: 0, ...point }));
}

/** A list that is fetched a page at a time. `fetchPage` takes a page token; `field` names the page's items. */
export class Pages {
  items = [];
  #next = "";

  constructor(field, fetchPage) {
    Object.assign(this, { field, fetchPage });
  }

  get hasMore() {
    return Boolean(this.#next);
  }

  /** Gives the page. */
  async fetch() {
    const page = await this.fetchPage(this.#next);
    this.items.push(...(page[this.field] ?? []));
    this.#next = page.nextPageToken ?? "";
    return page;
  }
}
