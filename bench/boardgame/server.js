// Usage: node server.js memory|flatfile PORT [flatfile directory]
const { Server, FlatFile } = require('boardgame.io/server');
const { CockroachPoker } = require('./game');

const [store, port, dir] = process.argv.slice(2);
const db = store === 'flatfile' ? new FlatFile({ dir }) : undefined;

// Every two minutes node-persist would read all its files, and end the process at one that is being written.
if (db) db.connect = () => db.games.init({ dir, expiredInterval: false });

// run() hands `port` to net.Server.listen(), so an options object keeps it on loopback.
Server({ games: [CockroachPoker], db, origins: [] }).run({ port: { host: '127.0.0.1', port: Number(port) } });
