// node verify.mjs RECORD: checks the commitment, the entropy, the chain and the signatures, and deals.

import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

import { FIRST_DEALS } from "./deals.mjs";
import { fromHex, isSigned, link, seedOf, sha256 } from "./fairness.mjs";

class Failure extends Error {}

function check(holds, seq, why) {
  if (!holds) throw new Failure(`Event ${seq} fails: ${why}.`);
}

function readRecord(path) {
  const bytes = readFileSync(path);
  const text = (bytes[0] === 0x1f ? gunzipSync(bytes, { maxOutputLength: 2 ** 28 }) : bytes).toString();
  const filled = text.split("\n").filter((line) => line.trim());
  const [header, ...lines] = filled.map((line) => JSON.parse(line.trim())); // trim takes a BOM too
  if (header?.format !== "facedown-record" || header.version !== 1) {
    throw new Error("it is not a Facedown record of version 1");
  }
  return { table: header.table, lines };
}

/** The events, once their hashes and signatures hold. */
function checkChain(table, lines) {
  check(lines.length > 0, 1, "it is missing");
  const created = JSON.parse(lines[0].event).action;
  check(created.type === "created" && created.table === table, 1, "it does not create this table");
  const [secret, hostKey] = [created.secret, created.host_key].map(fromHex);
  check(sha256(secret).toString("hex") === created.commitment, 1, "the secret is not the one committed to");
  let hash = Buffer.alloc(32);
  return lines.map((line, place) => {
    const seq = place + 1;
    hash = link(secret, hash, Buffer.from(line.event));
    check(line.seq === seq && line.hash === hash.toString("hex"), seq, "it is not the next link of the chain");
    const event = JSON.parse(line.event);
    if (line.signature || event.result || endsTable(event) || seq === lines.length) {
      const signature = fromHex(line.signature ?? "");
      check(isSigned(hostKey, table, seq, hash, signature), seq, "the host has not signed it");
    }
    return event;
  });
}

function endsTable({ action, result }) {
  return action.type === "closed" || (result !== undefined && ("loser" in result || "winners" in result));
}

/** Each seat's entropy from p1 on, or null if the game never started. */
function entropiesOf(events) {
  const { seats, bots } = events[0].action;
  const names = Array.from({ length: seats }, (_, place) => `p${place + 1}`);
  const taken = new Map(names.slice(seats - bots).map((seat) => [seat, {}]));
  for (const { seq, seat, action } of events) {
    const isFull = taken.size === seats;
    if (action.type === "joined") {
      check(!taken.has(seat), seq, "the seat is taken");
      taken.set(seat, { hash: action.entropy_hash });
    } else if (action.type === "filled") {
      for (const free of names.filter((name) => !taken.has(name))) taken.set(free, {});
    } else if (["left", "removed"].includes(action.type) && !isFull) {
      taken.delete(seat);
    } else if (action.type === "revealed") {
      const entropy = fromHex(action.entropy);
      check(isFull, seq, "entropy is revealed before the table is full");
      check(sha256(entropy).toString("hex") === taken.get(seat).hash, seq, "it is not the entropy promised");
      taken.get(seat).entropy = entropy;
    }
    if (taken.size === seats && [...taken.values()].every(({ hash, entropy }) => entropy || !hash)) {
      return names.map((name) => taken.get(name).entropy ?? Buffer.alloc(0));
    }
    check(action.type !== "moved", seq, "a move comes before the deal");
  }
  return null;
}

function verifyRecord(path) {
  const { table, lines } = readRecord(path);
  const events = checkChain(table, lines);
  const last = events.at(-1);
  check(endsTable(last) || last.action.type === "left", events.length + 1, "it is missing");
  const { game, rules, seats, options, secret, host_key: hostKey } = events[0].action;
  if (!Object.hasOwn(FIRST_DEALS, game) || rules !== 1) throw new Error("its rules are not known here");
  const entropies = entropiesOf(events);
  return {
    table,
    host_key: hostKey,
    events: events.length,
    hash: lines.at(-1).hash,
    signatures: lines.filter((line) => line.signature).length,
    first_deal: entropies && FIRST_DEALS[game](seedOf(fromHex(secret), entropies), seats, options),
  };
}

const [path, ...others] = process.argv.slice(2);
try {
  if (!path || others.length) throw new Error("name one record, as in 'node verify.mjs game.jsonl'");
  console.log(JSON.stringify(verifyRecord(path)));
} catch (error) {
  console.error(error instanceof Failure ? error.message : `Cannot read the record: ${error.message}.`);
  process.exitCode = error instanceof Failure ? 1 : 2;
}
