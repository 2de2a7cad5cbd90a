// A player for any Facedown game: npm start SERVER TABLE
import { createHash, randomBytes, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Metadata } from "@grpc/grpc-js";
import type { GetTableResponse__Output } from "../gen/facedown/v1/GetTableResponse";
import type { JoinTableResponse__Output } from "../gen/facedown/v1/JoinTableResponse";
import type { Update__Output } from "../gen/facedown/v1/Update";
import type { WatchResponse__Output } from "../gen/facedown/v1/WatchResponse";
import { connect, isPassing, limit, PATIENCE, PAUSE, reason, retry } from "./host";
import { choose } from "./moves";

if (process.argv.length !== 4) fail("usage: npm start SERVER TABLE");
const [server, tableId] = process.argv.slice(2);
const tables = connect(server);
const headers = new Metadata();
let answered = ""; // the id of the last prompt answered

/** Chooses its entropy only after it has seen the host's commitment. */
async function join(): Promise<Buffer> {
  headers.set("facedown-table", tableId);
  const { table } = await retry<GetTableResponse__Output>((done) =>
    tables.getTable({ tableId }, headers, limit(), done),
  );
  const entropy = randomBytes(32);
  const request = {
    tableId,
    name: "TypeScript",
    requestId: randomUUID(),
    entropyHash: createHash("sha256").update(entropy).digest(),
    commitment: table?.commitment,
  };
  const { token } = await retry<JoinTableResponse__Output>((done) =>
    tables.joinTable(request, headers, limit(), done),
  );
  headers.set("authorization", `Bearer ${token}`);
  return entropy;
}

/** Every update from the first, across as many streams as it takes. */
async function* updates(): AsyncGenerator<{ update: Update__Output; behind: boolean }> {
  let after: { afterSeq?: number; afterHash?: Buffer } = { afterSeq: 0 };
  for (let heard = Date.now(); Date.now() - heard < PATIENCE; await sleep(PAUSE)) {
    try {
      const stream = tables.watch({ tableId, ...after }, headers, limit());
      for await (const { update, behind } of stream as AsyncIterable<WatchResponse__Output>) {
        heard = Date.now();
        if (!update) continue; // a heartbeat
        after = { afterSeq: update.seq, afterHash: update.hash };
        yield { update, behind };
        if (update.over) return;
      }
    } catch (error) {
      if (reason(error) === "HISTORY_LOST") [after, answered] = [{}, ""];
      else if (!isPassing(error)) throw error;
    }
  }
  throw new Error("the host is out of reach");
}

/** Does what an update asks of this seat, if anything. */
async function answer({ table, prompt }: Update__Output, entropy: Buffer): Promise<void> {
  if (table?.state === "TABLE_STATE_REVEALING") {
    const request = { tableId, requestId: "reveal", entropy };
    await retry((done) => tables.revealEntropy(request, headers, limit(), done));
  } else if (prompt && prompt.id !== answered) {
    answered = prompt.id;
    const request = { tableId, requestId: randomUUID(), promptId: prompt.id, move: choose(prompt) };
    await retry((done) => tables.act(request, headers, limit(), done));
  }
}

async function play(): Promise<void> {
  const entropy = await join();
  for await (const { update, behind } of updates()) {
    for (const happening of update.happenings) console.log(happening.text);
    if (behind) continue;
    await answer(update, entropy).catch((error) => {
      if (!["STALE_PROMPT", "TABLE_ENDED"].includes(reason(error))) throw error;
    });
  }
}

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

play().then(
  () => tables.close(),
  (error) => fail(reason(error) ? `${reason(error)}: ${error.details}` : error.message),
);
