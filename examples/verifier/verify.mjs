// node verify.mjs RECORD: checks the commitment, the entropy, the chain and all signatures, and deals.

import { FIRST_DEALS } from "./deals.mjs";
import { fromHex, seedOf } from "./fairness.mjs";
import { Failure, check, checkChain, readRecord } from "./record.mjs";
import { Table } from "./table.mjs";

function verifyRecord(path) {
  const { table: id, lines } = readRecord(path);
  const events = checkChain(id, lines);
  const table = new Table(events[0].action);
  for (const event of events) table.read(event);
  check(table.isOver, events.length + 1, "it is missing");
  const { game, seats, options, secret, host_key: hostKey } = events[0].action;
  if (!Object.hasOwn(FIRST_DEALS, game)) throw new Error("its game is not known here");
  const { entropies, signedMoves, respelled, remarks } = table;
  return {
    table: id,
    host_key: hostKey,
    events: events.length,
    hash: lines.at(-1).hash,
    signatures: lines.filter((line) => line.signature).length,
    signed_moves: signedMoves,
    respelled,
    remarks,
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
