// Keeping a page up to date with what the host does not stream.

import { pause } from "./api.js";

/** Runs `refresh` now and then while the page is in view, and at once when it comes back or goes online. */
export async function poll(refresh, millis, signal) {
  let waking;
  const wake = () => waking.abort();
  document.addEventListener("visibilitychange", wake, { signal });
  addEventListener("online", wake, { signal });
  while (!signal.aborted) {
    waking = new AbortController();
    if (!document.hidden) await refresh();
    await pause(millis, waking.signal);
  }
}
