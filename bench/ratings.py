"""Ratings at scale: the time from a void to the new ratings, and a leaderboard's page at two sizes."""

import asyncio
import base64
import time
from collections.abc import Iterator
from random import Random
from statistics import median

from bench import sides
from bench.processes import BenchFailed, cpu_seconds, resident_bytes
from bench.reports import Rows, progress
from bench.trials import MEGA, Figures
from facedown.client import AsyncClient
from facedown.club.ratings.store import Ratings
from facedown.club.results.entries import Finisher, Result, Void, encode
from facedown.club.results.stream import Results, stream_of
from facedown.club.section import ResultSection
from facedown.players.events import Created
from facedown.players.store import PlayerStreams
from facedown.store.servers import Servers, connect
from facedown.table.entries import Entry
from facedown.v1 import club_service_pb2 as pb

SEATS, PAGE, CALLS = 4, 50, 100
LIFETIME = 900  # seconds for the void
LARGE, SMALL = "cockroach", "cosmic"  # the games that hold the two leaderboards


def ratings(results: int, players: int) -> dict[str, Rows]:
    hosting = sides.Hosting(settings={"replays_per_minute": "10000000"})
    with sides.facedown("unary", hosting) as side:
        return asyncio.run(_measure(side, results, players))


async def _measure(side: sides.Deployment, results: int, players: int) -> dict[str, Rows]:
    servers, few = await connect(side.redis_url), players // 100
    try:
        async with AsyncClient(f"127.0.0.1:{side.ports[0]}") as client:
            progress(f"Storing and rating {results:,} results...")
            empty = side.redis_info("used_memory")
            rebuild = await _store(servers, LARGE, results, players)
            stored = side.redis_info("used_memory") - empty
            await _store(servers, SMALL, few * 10, few)
            pages = await _pages(servers, client, {SMALL: few, LARGE: players})
            progress("Voiding the oldest...")
            void = await _void(side, servers, client)
            void |= {"rebuild_seconds": rebuild, "redis_bytes_per_result": stored / results}
            return {"leaderboard page": pages, "void": {f"{results:,} results": void}}
    finally:
        await servers.close()


def _id(kind: str, number: int) -> str:
    return base64.b32encode(Random(f"{kind} {number}").randbytes(15)).decode().lower()


def _entries(game: str, results: int, players: int) -> Iterator[Entry]:
    """Every player is in one of the first games, so that the leaderboard has them all."""
    random, ids = Random(game), [_id("player", number) for number in range(players)]
    seats = [Finisher(seat=f"p{number + 1}", place=number + 1) for number in range(SEATS)]
    result = Result(
        at=0,
        table="",
        game=game,
        ended_at=0,
        hash="",
        rated=True,
        listed=False,
        open_record=False,
        seats=seats,
    )
    for seq in range(1, results + 1):
        first = (seq - 1) * SEATS
        chosen = ids[first : first + SEATS] if first + SEATS <= players else random.sample(ids, SEATS)
        for seat, player_id in zip(result.seats, chosen, strict=True):
            seat.player = player_id
        result.at = result.ended_at = 1_700_000_000_000 + seq * 1000
        result.table, result.hash = _id("table", seq), random.randbytes(32).hex()
        yield Entry(seq, *encode(result))


async def _store(servers: Servers, game: str, results: int, players: int) -> float:
    """As a restore would. Gives the seconds that its rebuild took."""
    await Results(servers).put(stream_of(game), _entries(game, results, players))
    began = time.perf_counter()
    await ResultSection(servers).rebuild_one(stream_of(game))
    return time.perf_counter() - began


async def _pages(servers: Servers, client: AsyncClient, sizes: dict[str, int]) -> dict[str, Figures]:
    """The first page and the last but one, in turn at each size, so that all meet the same noise."""
    requests = {}
    for game, size in sizes.items():
        results, deep = Results(servers), max(size - 2 * PAGE, 0)
        key = results.key(stream_of(game), "leaderboard")
        commands = ("ZCARD", key), ("ZRANGE", key, 0, PAGE), ("ZRANGE", key, deep, deep + PAGE)
        count, top, bottom = await results.run(stream_of(game), *commands)
        await asyncio.gather(*(_make_player(servers, each[-24:].decode()) for each in {*top, *bottom}))
        for name, token in ("first", ""), ("deep", bottom[0].decode()):
            request = pb.GetLeaderboardRequest(game=game, page_size=PAGE, page_token=token)
            requests[f"{count:,} players, {name} page"] = request
    millis: dict[str, list[float]] = {name: [] for name in requests}
    for _ in range(CALLS):
        for name, request in requests.items():
            began = time.perf_counter()
            await client.call(request, pb.GetLeaderboardResponse)
            millis[name].append((time.perf_counter() - began) * 1000)
    return {name: {"median_ms": median(each)} for name, each in millis.items()}


async def _make_player(servers: Servers, player_id: str) -> None:
    """Only the players that a page shows are read, so only those are made."""
    created = Created(name="Player", token_hash="0" * 64)
    await PlayerStreams(servers).write(player_id, lambda state, _: None if state else created)


async def _void(side: sides.Deployment, servers: Servers, client: AsyncClient) -> Figures:
    """The jobs fold the ratings again, while a player of that game is looked at five times a second."""
    results, player_id, jobs = Results(servers), _id("player", 0), side.parts["jobs"]
    await _make_player(servers, player_id)
    [old] = [each for each in (await client.get_ratings(player_id=player_id)).ratings if each.game == LARGE]
    board = await client.get_leaderboard(LARGE)
    cpu, began, waits, most_bytes = cpu_seconds(*jobs), time.perf_counter(), [], 0
    now = results.clock(stream_of(LARGE)).now()
    await results.add(Void(at=now, table=_id("table", 1), game=LARGE, voided=True))
    while time.perf_counter() - began < LIFETIME:
        asked = time.perf_counter()
        served = await client.get_leaderboard(LARGE)
        waits.append((time.perf_counter() - asked) * 1000)
        most_bytes = max(most_bytes, resident_bytes(*jobs))
        if (await Ratings(servers).of(LARGE, player_id)).games == old.games - 1:
            return {
                "seconds": time.perf_counter() - began,
                "jobs_cpu_seconds": cpu_seconds(*jobs) - cpu,
                "jobs_mb": most_bytes / MEGA,
                "old_pages_served": len(waits) - 1,
                "page_median_ms": median(waits),
                "page_longest_ms": max(waits),
            }
        if served != board:
            raise BenchFailed("The leaderboard changed before the new ratings were whole.")
        await asyncio.sleep(0.2)
    raise BenchFailed(f"The void took more than {LIFETIME} s.")
