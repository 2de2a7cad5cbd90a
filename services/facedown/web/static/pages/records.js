// Records and receipts as files: saving them, and opening a record.

import { stream } from "../client/api.js";
import { hexOf, toBase64 } from "../client/bytes.js";
import { attempt, confirmed, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { download } from "../ui/widgets.js";

const LARGEST_RECORD = 3_000_000; // bytes: in base64, nearly the 4 MiB that a request may have
const NO_RECORDS = /^(image|audio|video)\/|^application\/pdf$/; // kinds of file that are never sent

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

/** A browser would leave the page for whatever is dropped on it. Text may still be dropped in a field. */
export function acceptDroppedRecords() {
  const take = (event) => {
    const isFile = event.dataTransfer.types.includes("Files");
    if (isFile || !event.target.matches("input:read-write")) event.preventDefault();
  };
  addEventListener("dragover", take);
  addEventListener("drop", (event) => {
    take(event);
    const [file] = event.dataTransfer.files;
    if (file) offerRecord(file);
  });
}

function offerRecord(file) {
  const isBusy = location.hash.startsWith("#/table/") || document.querySelector("dialog");
  if (NO_RECORDS.test(file.type)) toast(`${file.name} is not a record of a game.`, true);
  else if (!isBusy) attempt(() => openRecord(file));
  else confirmed("Open the record", `That leaves this page, to replay ${file.name}.`, () => openRecord(file));
}

/** Which file a replay is of, and whose word it rests on. */
export function fileNotice({ table, verdict, hostKeyIsKnown }) {
  const claim = verdict.status === "VERDICT_STATUS_PASSED" ? "Signed by" : "It names as its signer";
  return h(
    ".notice.verdict.file",
    h("b", h("bdi", opened.name)),
    h("small", `Table ${table.id}. ${claim} ${hostKeyIsKnown ? "this host" : "another host"}, with the key`),
    h("small", h("code", hexOf(table.hostKey))),
    !hostKeyIsKnown &&
      h("small", "Anyone can sign a made-up game with a key of their own. Ask that host if the key is its."),
  );
}

export function recordPicker() {
  const onchange = ({ target }) => target.files.length && offerRecord(target.files[0]);
  return h(
    "label.drop",
    h("span", "Drop a record file here, or ", h("u", "choose one"), ", to audit it and watch it again."),
    h("input.spoken", { type: "file", onchange }),
  );
}
