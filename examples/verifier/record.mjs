// Reading a record, and checking its commitment, its chain, its texts and the host's signatures.

import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

import { fromHex, headStatement, isSigned, link, sha256, textHash } from "./fairness.mjs";
import { isSoundKey } from "./keys.mjs";

const VERSIONS = [1, 2];

export class Failure extends Error {}

export function check(holds, seq, why) {
  if (!holds) throw new Failure(`Event ${seq} fails: ${why}.`);
}

export function readRecord(path) {
  const bytes = readFileSync(path);
  const text = (bytes[0] === 0x1f ? gunzipSync(bytes, { maxOutputLength: 2 ** 28 }) : bytes).toString();
  const filled = text.split("\n").filter((line) => line.trim());
  const [header, ...lines] = filled.map((line) => JSON.parse(line.trim())); // trim takes a BOM too
  if (header?.format !== "facedown-record" || !VERSIONS.includes(header.version)) {
    throw new Error("it is not a Facedown record of version 1 or 2");
  }
  return { table: header.table, lines };
}

/** The events, each with its `hash` and whether its text `isErased`, once all of that holds. */
export function checkChain(table, lines) {
  check(lines.length > 0, 1, "it is missing");
  const created = JSON.parse(lines[0].event).action;
  check(created.type === "created" && created.table === table, 1, "it does not create this table");
  const [secret, hostKey] = [created.secret, created.host_key].map(fromHex);
  check(sha256(secret).toString("hex") === created.commitment, 1, "the secret is not the one committed to");
  check(isSoundKey(hostKey), 1, "the host's key is of small order or not canonical");
  let hash = Buffer.alloc(32);
  return lines.map((line, place) => {
    const seq = place + 1;
    hash = link(secret, hash, Buffer.from(line.event));
    const isNext = line.seq === seq && line.hash === hash.toString("hex");
    check(isNext, seq, "it is not the next link of the chain");
    const event = JSON.parse(line.event);
    if (!VERSIONS.includes(event.v)) throw new Error(`event ${seq} has a format that is not known here`);
    check(event.seq === seq, seq, "it has another number");
    if (line.signature || event.result || endsTable(event) || seq === lines.length) {
      const signature = fromHex(line.signature ?? "");
      check(isSigned(hostKey, headStatement(table, seq, hash), signature), seq, "the host has not signed it");
    }
    const hasText = "text" in line || "salt" in line;
    if (hasText) check(isTextOf(event.action, line), seq, "the text beside it is not the one that it hashes");
    return { ...event, hash: line.hash, isErased: "text_hash" in event.action && !hasText };
  });
}

/** The salt's length is fixed, or bytes could be moved between it and the text. */
const isTextOf = (action, { text, salt }) =>
  typeof text === "string" &&
  /^[0-9a-f]{32}$/.test(salt) &&
  textHash(text, fromHex(salt)).toString("hex") === action.text_hash;

export function endsTable({ action, result }) {
  return action.type === "closed" || (result !== undefined && ("loser" in result || "winners" in result));
}
