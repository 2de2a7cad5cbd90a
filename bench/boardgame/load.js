// Closed-loop load: one websocket a seat; the seat to move acts as soon as its update arrives.
// Usage: node load.js PORT TABLES SPECTATORS LIFETIME_SECONDS. It is driven like the Go client: see load/main.go.
const readline = require('readline');
const { io } = require('socket.io-client');
const { CockroachPoker, seatToMove, randomMove } = require('./game');

const [port, tables, spectators, lifetime] = process.argv.slice(2).map(Number);
const SEATS = 4;

const fresh = () => ({ actions: 0, games: 0, updates: 0, update_bytes: 0 });
let tally = fresh();
let latencies = [];
let wireBytes = 0;
const moved = new Set();
let isPlaying = false;
const heldBack = []; // moves that wait for the play to go on
let underWay = 0; // actions, and the making of new matches
let whenQuiet = () => {};

function finished() {
  if (--underWay === 0) whenQuiet();
}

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
    for (let place = SEATS; place < SEATS + spectators; place++) this.sockets.push(await this.connectSeat(place));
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

  // The first sync creates the match, so the others wait for it.
  async newMatch() {
    this.matchID = `${process.pid}-${this.id}-${this.game++}`;
    const sync = (seat) =>
      new Promise((resolve) => {
        this.sockets[seat].once('sync', (_, info) => resolve(info.state));
        this.sockets[seat].emit('sync', this.matchID, seat < SEATS ? String(seat) : undefined, undefined, SEATS);
      });
    const state = await sync(0);
    await Promise.all([...this.sockets.keys()].slice(1).map(sync));
    this.act(0, state);
  }

  act(seat, state) {
    if (!isPlaying) return void heldBack.push(() => this.act(seat, state));
    underWay++;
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
    if (seat < SEATS && seat !== action.seat && ++action.others === SEATS - 1) latencies.push(performance.now() - action.at);
    if (!ctx.gameover && seatToMove(G, ctx) === seat) action.next = () => this.act(seat, state);
    const isComplete = ++action.seen === this.sockets.length;
    if (spectators ? isComplete : seatToMove(G, ctx) === seat) action.next?.(); // the seats wait for a crowd
    if (!isComplete) return;
    this.pending.delete(state._stateID);
    tally.actions++;
    moved.add(this.id);
    if (ctx.gameover) {
      tally.games++;
      this.newMatch().then(finished);
    } else {
      finished();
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
  await Promise.all(all.map((table) => table.newMatch()));
  console.log('ready');
  for await (const line of readline.createInterface({ input: process.stdin })) {
    isPlaying = line !== 'rest';
    if (!isPlaying && underWay) await new Promise((resolve) => (whenQuiet = resolve));
    console.log(JSON.stringify(takeTally(all)));
    if (isPlaying) for (const move of heldBack.splice(0)) move();
  }
  process.exit(0);
}

main().catch(fail);
