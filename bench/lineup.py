"""Every side by its name: a server, and the load that it is put under."""

from dataclasses import replace
from functools import partial

from bench.loads import Workload
from bench.sides import Hosting, boardgame, empty, facedown
from bench.turns import Entrant

BUSY = Workload(turn_seconds=600, lifetime=7200)  # a clock that outlasts the turns of the other sides
ONE_TABLE = replace(BUSY, tables=1)
CROWD = replace(ONE_TABLE, spectators=1000)

# The sides of a group run together, in turns. A target compares two sides of one group.
GROUPS: list[dict[str, Entrant]] = [
    {
        "boardgame-memory": (partial(boardgame, "memory"), BUSY),
        "facedown-websocket": (partial(facedown, "websocket"), BUSY),
        "facedown-websocket-signed": (partial(facedown, "websocket"), replace(BUSY, signed=True)),
        "facedown-websocket-cosmic": (partial(facedown, "websocket"), replace(BUSY, game="cosmic")),
        "facedown-streams": (partial(facedown, "streams"), BUSY),
        "facedown-batched": (partial(facedown, "batched"), BUSY),
        "boardgame-flatfile": (partial(boardgame, "flatfile"), BUSY),
    },
    {
        "facedown-unary": (partial(facedown, "unary"), BUSY),
        "empty-unary": (partial(empty, "unary"), BUSY),
        "tuned-unary": (partial(empty, "unary", "tuned"), BUSY),
        "empty-streams": (partial(empty, "streams"), BUSY),
        "empty-batched": (partial(empty, "batched"), BUSY),
    },
    {
        "facedown-websocket, one table": (partial(facedown, "websocket"), ONE_TABLE),
        "boardgame-memory, one table": (partial(boardgame, "memory"), ONE_TABLE),
        "facedown-streams, one table": (partial(facedown, "streams"), ONE_TABLE),
        "boardgame-flatfile, one table": (partial(boardgame, "flatfile"), ONE_TABLE),
        "facedown-websocket, 1,000 spectators": (partial(facedown, "websocket"), CROWD),
        "boardgame-memory, 1,000 spectators": (partial(boardgame, "memory"), CROWD),
    },
]
SIDES = {name: entrant for group in GROUPS for name, entrant in group.items()}


def hosted(name: str, hosting: Hosting) -> Entrant:
    """A side of Facedown's, hosted in another way."""
    start, workload = SIDES[name]
    return partial(start, hosting), workload
