// A link as a QR code. The host works the code out, so the link must hold nothing that is secret from it.

import { h } from "../ui/dom.js";

const MARGIN = 4; // modules, as the standard asks
const PATIENCE_MILLIS = 10_000;

async function rowsOf(text) {
  const signal = AbortSignal.timeout(PATIENCE_MILLIS);
  const { rows } = await (await fetch("qr-code", { method: "POST", body: text, signal })).json();
  return rows;
}

export async function qrCode(address) {
  const rows = await rowsOf(address).catch(() => undefined);
  if (!rows) return h("p.notice", "The host gave no QR code. The link works without it.");
  const run = (y) => (found) => `M${found.index} ${y}h${found[0].length}v1H${found.index}z`;
  const path = rows.flatMap((row, y) => [...row.matchAll(/1+/g)].map(run(y))).join("");
  const side = rows.length + 2 * MARGIN;
  const viewBox = [-MARGIN, -MARGIN, side, side].join(" ");
  return h("svg.qr-code", { viewBox, role: "img", "aria-label": "QR code" }, h("path", { d: path }));
}
