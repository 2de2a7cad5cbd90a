// The Connect protocol, with JSON messages.

const TRY_MILLIS = 20_000;
const PATIENCE_MILLIS = 60_000;
const SLOW_MILLIS = 1500;
const END_OF_STREAM = 2;

const slowCalls = new Set();
let onDelay = () => {};

/** `changed` is told whether any call has been waiting for long. */
export const watchDelays = (changed) => (onDelay = changed);

/** A call that failed, with the host's stable reason if it gave one. */
export class Refusal extends Error {
  constructor({ code, message }, reason) {
    super(message || `The host answered “${code}”.`);
    this.reason = reason ?? "";
    this.retryable = ["unavailable", "canceled", "deadline_exceeded"].includes(code);
  }
}

export const unreachable = () => new Refusal({ code: "unavailable", message: "The host cannot be reached." });

/** Resolves after `millis`, or at once when `signal` fires. */
export function pause(millis, signal) {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", done);
      resolve();
    };
    const timer = setTimeout(done, signal?.aborted ? 0 : millis);
    signal?.addEventListener("abort", done);
  });
}

export const backoff = (failures) => Math.min(200 * 2 ** failures, 3000);

/**
 * Calls an RPC such as "TableService/Act", retrying while the host is away. A write needs a request id.
 * `token` is one token, or a pair of which the second is a player's.
 */
export async function call(rpc, request, token) {
  const own = Symbol(rpc);
  const timer = setTimeout(() => onDelay(slowCalls.add(own).size > 0), SLOW_MILLIS);
  try {
    return await callPatiently(rpc, request, token);
  } finally {
    clearTimeout(timer);
    if (slowCalls.delete(own)) onDelay(slowCalls.size > 0);
  }
}

async function callPatiently(rpc, request, token) {
  const giveUp = Date.now() + PATIENCE_MILLIS;
  for (let failures = 0; ; failures++) {
    try {
      return await callOnce(rpc, request, token);
    } catch (refusal) {
      if (!refusal.retryable || Date.now() > giveUp) throw refusal;
    }
    await pause(backoff(failures));
  }
}

/** Like `call`, with one try. */
export async function callOnce(rpc, request, token) {
  try {
    const init = { body: JSON.stringify(request), signal: AbortSignal.timeout(TRY_MILLIS) };
    return await (await post(rpc, request, token, "application/json", init)).json();
  } catch (error) {
    throw error instanceof Refusal ? error : unreachable();
  }
}

/** The responses of a streaming RPC. It makes one try. `opened` gets the HTTP response. */
export async function* stream(rpc, request, token, signal, opened) {
  const message = new TextEncoder().encode(JSON.stringify(request));
  const prefix = new DataView(new ArrayBuffer(5));
  prefix.setUint32(1, message.length);
  try {
    const init = { body: new Blob([prefix, message]), signal };
    const response = await post(rpc, request, token, "application/connect+json", init);
    opened?.(response);
    for await (const [flags, content] of envelopes(response.body.getReader())) {
      if (!(flags & END_OF_STREAM)) yield content;
      else if (content.error) throw new Refusal(content.error, content.metadata?.["facedown-reason"]?.[0]);
      else return;
    }
  } catch (error) {
    if (error instanceof Refusal) throw error;
  }
  throw unreachable();
}

async function post(rpc, { tableId }, tokens, type, init) {
  const [token, playerToken] = [tokens].flat();
  const headers = { "content-type": type, "connect-protocol-version": "1" };
  if (token && /[^!-~]/.test(token)) throw new Refusal({ message: "That is not a token. Copy it again." });
  if (token) headers.authorization = `Bearer ${token}`;
  if (playerToken) headers["facedown-player"] = playerToken;
  if (tableId) headers["facedown-table"] = tableId; // lets a proxy send a table's seats to one worker
  const response = await fetch(`facedown.v1.${rpc}`, { method: "POST", headers, ...init });
  if (response.ok) return response;
  const error = await response.json().catch(() => ({}));
  if (error.code) throw new Refusal(error, response.headers.get("trailer-facedown-reason"));
  throw response.status >= 500 ? unreachable() : new Refusal({ code: response.status });
}

async function* envelopes(reader) {
  let buffered = new Uint8Array();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const before = buffered;
    buffered = new Uint8Array(before.length + chunk.value.length);
    buffered.set(before);
    buffered.set(chunk.value, before.length);
    while (buffered.length >= 5) {
      const end = 5 + new DataView(buffered.buffer, buffered.byteOffset).getUint32(1);
      if (buffered.length < end) break;
      yield [buffered[0], JSON.parse(new TextDecoder().decode(buffered.subarray(5, end)))];
      buffered = buffered.subarray(end);
    }
  }
}
