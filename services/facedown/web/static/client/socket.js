// One viewer's Play stream, over a WebSocket. Unlike an HTTP stream, it is not one of the six connections
// that a browser allows to a host.

import { Refusal, unreachable } from "./api.js";
import { UnknownField, decode, encode } from "./protobuf.js";

const OPENING_MILLIS = 4000;
const SUBSCRIPTION = 1;
const REFUSED = 4000; // a close code, less the gRPC status code
const UNAVAILABLE = 14;

let isOutdated = false; // the host is newer than this page, and only JSON keeps all that it says for the receipt

const refusalOf = ({ code, reason, message }) =>
  new Refusal({ code: code === UNAVAILABLE ? "unavailable" : code, message }, reason);

export class Socket {
  /** The host's time. */
  openedAt;

  #socket;
  #heard = []; // responses in the form of Watch's
  #wake = () => {};
  #end; // why nothing more will come
  #moves = new Map(); // by request id, how to settle each move that has no result

  /** Resolves once the host's first heartbeat has come, or to nothing if the socket does not get through. */
  static async open(tableId, signal) {
    if (isOutdated || signal.aborted) return undefined;
    let socket;
    try {
      socket = new Socket(tableId, signal);
    } catch {
      return undefined; // a policy forbids it, or the id is no table's
    }
    const giveUp = setTimeout(() => socket.#close(unreachable()), OPENING_MILLIS);
    await socket.#news();
    clearTimeout(giveUp);
    socket.openedAt = socket.#heard[0]?.heartbeat?.time;
    return socket.openedAt && socket;
  }

  constructor(tableId, signal) {
    const url = new URL("facedown.v1.TableService/Play", location.href).href.replace(/^http/, "ws");
    // A page cannot set the header facedown-table, by which a proxy sends a table's seats to one worker.
    this.#socket = new WebSocket(url, ["facedown.v1", `facedown-table.${tableId}`]);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }) => this.#take(data);
    this.#socket.onclose = ({ code, reason: words }) => {
      const [, reason, message] = words.match(/^(\w+): (.*)/) ?? [];
      this.#close(code > REFUSED ? refusalOf({ code: code - REFUSED, reason, message }) : unreachable());
    };
    signal.addEventListener("abort", () => this.#close(unreachable()));
  }

  /** As the RPC Watch. It makes one try. */
  async *watch(request, token) {
    this.#send({ subscriptions: [{ id: SUBSCRIPTION, ...request, token }] });
    for (await this.#news(); this.#heard.length; await this.#news()) {
      const response = this.#heard.shift();
      yield response;
      if (response.update?.over) return;
    }
    throw this.#end;
  }

  /** As the RPC Act. It makes one try. */
  act(move) {
    return new Promise((resolve, reject) => {
      if (this.#end) throw unreachable();
      this.#moves.set(move.requestId, { resolve, reject });
      this.#send({ moves: [{ subscription: SUBSCRIPTION, ...move }] });
    });
  }

  async #news() {
    while (!this.#heard.length && !this.#end) await new Promise((resolve) => (this.#wake = resolve));
  }

  #send(request) {
    if (!this.#end) this.#socket.send(encode("PlayRequest", request));
  }

  #take(data) {
    let response;
    try {
      response = decode("PlayResponse", new Uint8Array(data));
    } catch (error) {
      isOutdated ||= error instanceof UnknownField;
      return this.#close(unreachable());
    }
    const { updates = [], results = [], errors = [], heartbeat } = response;
    this.#heard.push(...(heartbeat ? [{ heartbeat }] : []), ...updates);
    for (const { requestId, status } of results) {
      if (status) this.#moves.get(requestId)?.reject(refusalOf(status));
      else this.#moves.get(requestId)?.resolve();
      this.#moves.delete(requestId);
    }
    if (errors.length) this.#close(refusalOf(errors[0].status));
    this.#wake();
  }

  #close(why) {
    this.#end ??= why;
    this.#socket.onmessage = null;
    this.#socket.close();
    for (const { reject } of this.#moves.values()) reject(unreachable());
    this.#moves.clear();
    this.#wake();
  }
}
