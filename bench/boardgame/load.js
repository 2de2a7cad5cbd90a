// Closed-loop load: one websocket a seat; the seat to move acts as soon as its update arrives.
// Usage: node load.js PORT TABLES LIFETIME_SECONDS. It is driven like the Go client: see load/main.go.
const readline = require('readline');
const { io } = require('socket.io-client');
const { CockroachPoker, seatToMove, randomMove } = require('./game');

const [port, tables, lifetime] = process.argv.slice(2).map(Number);
const SEATS = 4;

const fresh = () => ({ actions: 0, games: 0, updates: 0, update_bytes: 0 });
let tally = fresh();
let latencies = [];
let wireBytes = 0;
const moved = new Set();

function fail(why) {
  console.error(String(why));
  process.exit(1);
}

class Table {
  constructor(id) {
    this.id = id;
    this.game = 0;
    this.pending = new Map(); // stateID -> the action that leads to it
  }

  async connect() {
    this.sockets = await Promise.all(Array.from({ length: SEATS }, (_, seat) => this.connectSeat(seat)));
  }

  connectSeat(seat) {
    const url = `http://127.0.0.1:${port}/${CockroachPoker.name}`;
    const socket = io(url, { transports: ['websocket'], forceNew: true, reconnection: false });
    socket.io.engine.on('data', (data) => {
      if (data.includes('["update"', 0)) tally.update_bytes += data.length + 1; // + engine.io's type byte
    });
    socket.on('update', (_, state) => this.onUpdate(seat, state));
    socket.on('connect_error', fail).on('disconnect', fail);
    return new Promise((resolve) => socket.once('connect', () => resolve(socket)));
  }

  // Gives the match's first move, ready to be made. The first sync creates the match, so the others wait for it.
  async newMatch() {
    this.matchID = `${process.pid}-${this.id}-${this.game++}`;
    const sync = (seat) =>
      new Promise((resolve) => {
        this.sockets[seat].once('sync', (_, info) => resolve(info.state));
        this.sockets[seat].emit('sync', this.matchID, String(seat), undefined, SEATS);
      });
    const state = await sync(0);
    await Promise.all([1, 2, 3].map(sync));
    return () => this.act(0, state);
  }

  act(seat, state) {
    const [type, args] = randomMove(state.G, seat);
    const playerID = String(seat);
    this.pending.set(state._stateID + 1, { seat, at: performance.now(), seen: 0, others: 0 });
    const action = { type: 'MAKE_MOVE', payload: { type, args, playerID } };
    this.sockets[seat].emit('update', action, state._stateID, this.matchID, playerID);
  }

  onUpdate(seat, state) {
    const action = this.pending.get(state._stateID) ?? fail('unexpected update: was a move refused?');
    const { G, ctx } = state;
    if (G.hands || (G.offer && G.offer.card !== null && !G.offer.seen.includes(seat))) fail('hidden card in a view');
    tally.updates++;
    if (seat !== action.seat && ++action.others === SEATS - 1) latencies.push(performance.now() - action.at);
    if (!ctx.gameover && seatToMove(G, ctx) === seat) this.act(seat, state);
    if (++action.seen < SEATS) return;
    this.pending.delete(state._stateID);
    tally.actions++;
    moved.add(this.id);
    if (ctx.gameover) {
      tally.games++;
      this.newMatch().then((begin) => begin());
    }
  }
}

function takeTally(all) {
  const sorted = Float64Array.from(latencies).sort();
  const percentile = (q) => sorted[Math.floor(q * sorted.length)] ?? 0;
  const tcp = all.flatMap((table) => table.sockets.map((socket) => socket.io.engine.transport.ws._socket));
  const read = tcp.reduce((sum, socket) => sum + socket.bytesRead, 0);
  const taken = { ...tally, tables: moved.size, wire_bytes: read - wireBytes };
  [tally, latencies, wireBytes] = [fresh(), [], read];
  moved.clear();
  return { ...taken, p50_ms: percentile(0.5), p99_ms: percentile(0.99) };
}

async function main() {
  setTimeout(() => fail('the time bound was reached'), lifetime * 1e3);
  const all = Array.from({ length: tables }, (_, id) => new Table(id));
  for (const table of all) await table.connect();
  const firstMoves = await Promise.all(all.map((table) => table.newMatch()));
  console.log('ready');
  for await (const _ of readline.createInterface({ input: process.stdin })) {
    console.log(JSON.stringify(takeTally(all)));
    for (const begin of firstMoves.splice(0)) begin();
  }
  process.exit(0);
}

main().catch(fail);
