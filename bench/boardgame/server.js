// Usage: node server.js memory|flatfile PORT [flatfile directory]
const { Server, FlatFile } = require('boardgame.io/server');
const { CockroachPoker } = require('./game');

const [store, port, dir] = process.argv.slice(2);
const db = store === 'flatfile' ? new FlatFile({ dir }) : undefined;

// run() hands `port` to net.Server.listen(), so an options object keeps it on loopback.
Server({ games: [CockroachPoker], db, origins: [] }).run({ port: { host: '127.0.0.1', port: Number(port) } });
