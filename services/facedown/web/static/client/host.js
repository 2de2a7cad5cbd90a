// What is known of the host: its games, its ways to sign in, its settings and its clock.

import { call } from "./api.js";

export const host = { games: null, signIn: {}, publicUrl: "", createNeedsAdmin: false, heartbeatSeconds: 10 };

export async function loadHost() {
  if (host.games) return;
  const [{ games, ratedTables = {} }, signIn] = await Promise.all([
    call("TableService/DescribeGames", {}),
    call("PlayerService/DescribeSignIn", {}),
  ]);
  Object.assign(host, await (await fetch("config.json")).json(), { games, ratedTables, signIn });
  if (!/^https?:\/\//.test(signIn.outsideLogin?.issuer)) delete signIn.outsideLogin; // no OpenID provider
}

export const gameNamed = (name) => host.games.find((game) => game.name === name);

export const gameTitle = (name) => gameNamed(name)?.title ?? name;

/** The address to give to other people for a route such as "#/table/ID". */
export function publicLink(route) {
  const base = host.publicUrl ? host.publicUrl.replace(/\/*$/, "/") : location.origin + location.pathname;
  return base + route;
}

let clockOffset = 0; // milliseconds by which the host's clock is ahead of this device's

/** Delay only makes the host's clock seem earlier, so the largest offset is kept, unless `afresh`. */
export function noteHostTime(time, afresh = false) {
  const seen = Date.parse(time) - Date.now();
  if (!Number.isNaN(seen)) clockOffset = afresh ? seen : Math.max(clockOffset, seen);
}

export const millisUntil = (deadline) => Math.max(0, Date.parse(deadline) - Date.now() - clockOffset);
