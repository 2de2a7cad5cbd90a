// Records and receipts as files: saving them, and opening a record.

import { stream } from "../client/api.js";
import { toBase64 } from "../client/bytes.js";
import { attempt } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { download } from "../ui/widgets.js";

const LARGEST_RECORD = 3_000_000; // bytes: in base64, nearly the 4 MiB that a request may have

/** The record file last opened, in base64. It lasts until the page is reloaded. */
export const opened = { name: "", record: "" };

export async function downloadReceipt({ tableId, receipt }) {
  download(`${tableId}-${receipt.seat}.receipt.jsonl`, await receipt.lines());
}

export async function downloadRecord(tableId, token) {
  const parts = [];
  for await (const { lines = "" } of stream("AuditService/ExportRecord", { tableId }, token))
    parts.push(lines);
  download(`${tableId}.jsonl`, parts);
}

async function openRecord(file) {
  const packed = () => new Response(file.stream().pipeThrough(new CompressionStream("gzip"))).blob();
  const sent = file.size > LARGEST_RECORD && !file.name.endsWith(".gz") ? await packed() : file;
  if (!file.size) throw new Error(`${file.name} is empty.`);
  if (sent.size > LARGEST_RECORD)
    throw new Error(`${file.name} is too large to send. Use “facedown replay”.`);
  Object.assign(opened, { name: file.name, record: toBase64(new Uint8Array(await sent.arrayBuffer())) });
  if (location.hash === "#/replay") dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = "#/replay";
}

export function acceptDroppedRecords() {
  addEventListener(
    "dragover",
    (event) => event.dataTransfer.types.includes("Files") && event.preventDefault(),
  );
  addEventListener("drop", (event) => {
    const [file] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    attempt(() => openRecord(file));
  });
}

export function recordPicker() {
  const onchange = ({ target }) => target.files.length && attempt(() => openRecord(target.files[0]));
  return h(
    "label.drop",
    h("span", "Drop a record file here, or ", h("u", "choose one"), ", to audit it and watch it again."),
    h("input.spoken", { type: "file", onchange }),
  );
}
