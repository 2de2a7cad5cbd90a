"""What one greedy client does to the moves of a quiet table on the same worker."""

import asyncio
import sys
import time
from contextlib import aclosing

from bench import build, sides
from bench.greedy import ENDLESS
from bench.processes import PATIENCE, BenchFailed, cpu_seconds, free_port, resident_bytes
from bench.reports import Rows, progress
from facedown.client import AsyncClient, Timing
from facedown.load.games import SEATS, actions, take_seats
from facedown.load.latencies import Latencies

PAUSE = 0.01  # seconds between the quiet table's moves
LIMIT = 10  # times the idle p99
LONGEST_GAME = 900  # seconds
USUAL_FILE_LIMIT = ("sh", "-c", 'ulimit -Sn 1024 && exec "$@"', "sh", sys.executable)

# Each method of `greedy.Greedy`, and what it sends.
NEIGHBOURS = {
    "gzipped_json": "4 kB of gzip with 1.3 million JSON values",
    "huge_move": "a 4 MB move",
    "spectator_s_moves": "9,999 moves of a spectator at that table",
    "histories": "50 histories at once",
    "resumed_streams": "1,000 resumed streams",
    "long_history": "a long game's history, page by page",
    "ended_table": "GetTable of that game, again and again",
    "bots_alone": "50 tables of bots with no delay",
    "spectators": "1,000 spectators at that table",
    "idle_connections": "1,100 idle connections",
}


def neighbours(names: list[str], seconds: float, hands: int) -> dict[str, Rows]:
    http_port = free_port()
    settings = {"http_port": str(http_port), "proxies": "1", "replays_per_minute": "10000000"}
    with sides.facedown(
        "batched", sides.Hosting(jobs=False, settings=settings, python=USUAL_FILE_LIMIT)
    ) as side:
        long_table = asyncio.run(_long_game(side, hands))
        rows = {}
        for name in ("", *names):
            progress(title := NEIGHBOURS.get(name, "nothing"))
            rows[title] = asyncio.run(_beside(name, side, http_port, long_table, seconds))
            side.close_tables()
    for row in rows.values():
        row["times_idle"] = row["p99_ms"] / rows["nothing"]["p99_ms"]
        row["met"] = row["times_idle"] <= LIMIT
    return {"one client sends": rows}


async def _long_game(side: sides.Deployment, hands: int) -> str:
    progress(f"Bots play {hands:,} hands.")
    async with AsyncClient(f"127.0.0.1:{side.ports[0]}") as client, asyncio.timeout(LONGEST_GAME):
        options = ENDLESS | {"hands": hands}
        made = await client.create_table(
            "cosmic", SEATS, bots=SEATS, bot="random", bot_millis=0, options=options
        )
        while not (await client.get_table(made.table.id)).update.over:
            await asyncio.sleep(1)
    return made.table.id


async def _beside(
    name: str, side: sides.Deployment, http_port: int, long_table: str, seconds: float
) -> dict[str, float]:
    address = f"127.0.0.1:{side.ports[0]}"
    async with AsyncClient(address) as client:
        table_id = (await client.create_table("cosmic", SEATS, options=ENDLESS, turn_seconds=0)).table.id
        tokens = await take_seats(client, table_id)
    greedy = None
    try:
        if name:
            arguments = map(
                str, (name, side.ports[0], http_port, int(seconds) + PATIENCE, long_table, table_id)
            )
            script = build.BENCH / "greedy.py"
            greedy = await asyncio.create_subprocess_exec(
                sys.executable, script, *arguments, stdout=asyncio.subprocess.PIPE
            )
            if not greedy.stdout or not await greedy.stdout.readline():
                raise BenchFailed(f"The neighbour {name} did not begin.")
        # A new connection, since a neighbour may have used them up.
        async with AsyncClient(address, timing=Timing(deadline=PATIENCE)) as client:
            figures = await _play(client, side, table_id, tokens, seconds)
        if greedy and greedy.returncode is not None:
            raise BenchFailed(f"The neighbour {name} ended early.")
        return figures
    finally:
        if greedy and greedy.returncode is None:
            greedy.kill()
            await greedy.wait()


async def _play(
    client: AsyncClient, side: sides.Deployment, table_id: str, tokens: dict[str, str], seconds: float
) -> dict[str, float]:
    [worker], latencies, most_bytes = side.parts["server"], Latencies(), 0
    began, used = time.monotonic(), cpu_seconds(worker)
    async with aclosing(actions(client, table_id, tokens)) as played:
        async for action in played:
            latencies.add(action.seconds)
            most_bytes = max(most_bytes, resident_bytes(worker))
            if time.monotonic() > began + seconds:
                break
            await asyncio.sleep(PAUSE)
    return {
        "moves": len(latencies),
        "p50_ms": latencies.percentile(50) or 0,
        "p99_ms": latencies.percentile(99) or 0,
        "worker_busy": (cpu_seconds(worker) - used) / (time.monotonic() - began),
        "worker_mb": most_bytes / 1e6,
    }
