"""What a worker tells Prometheus of the ratings."""

import asyncio
from contextlib import suppress

from prometheus_client import Gauge

from facedown.club.ratings.writes import RatingWrites
from facedown.club.results.stream import Results, stream_of
from facedown.engine.games import GAMES
from facedown.store.servers import Servers
from facedown.table.refusals import BrokenLog, Refusal
from facedown.worker.monitoring import BACKLOG_SECONDS

LAG = Gauge("facedown_rating_lag_seconds", "The age of the oldest result or void that no rating holds yet.")


async def watch_rating_lag(servers: Servers) -> None:
    results = Results(servers)
    while True:
        with suppress(Refusal):
            LAG.set(max([await rating_lag(results, game) for game in GAMES]))
        await asyncio.sleep(BACKLOG_SECONDS)


async def rating_lag(results: Results, game: str) -> float:
    """In seconds. A damaged entry holds the ratings up for ever."""
    stream_id = stream_of(game)
    try:
        waiting = await results.page(stream_id, (await RatingWrites(results, stream_id).mark()).seq, 1)
    except BrokenLog:
        return float("inf")
    return max(results.clock(stream_id).now() - waiting[0].item.at, 0) / 1000 if waiting else 0
