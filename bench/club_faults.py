"""A crowd in the queues, and a tournament of bots, while processes are killed."""

import asyncio
import os
import signal
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import ExitStack, aclosing, asynccontextmanager, contextmanager
from dataclasses import dataclass
from itertools import count

import psutil
from redis import Redis

from bench import sides
from bench.processes import free_port, server_process
from bench.reports import Rows, progress
from facedown.bots import bot_named
from facedown.client import AsyncClient, Passing, Timing
from facedown.club.matchmaking.store import KEYS
from facedown.club.ratings.model import MU, SCALE, SIGMA
from facedown.club.ratings.store import RATING
from facedown.club.results.stream import Results, stream_of
from facedown.club.tournaments.check import fault_in_draws
from facedown.store.names import stream_key
from facedown.store.private_server import private_server
from facedown.v1.player_service_pb2 import CreatePlayerResponse

GAME = "cosmic"
LONGEST = 1200  # seconds for a run
LIMITS = (*sides.LIMITS, "replays_per_minute", "player_reads_per_minute")


@dataclass(frozen=True)
class Club:
    addresses: Sequence[str]  # of two workers
    admin: str
    redis: Redis
    kill_worker: Callable[[], object]  # the first
    replace_jobs: Callable[[], object]  # kills them, and starts others


@contextmanager
def deployment() -> Iterator[Club]:
    with ExitStack() as stack:
        folder, numbers = stack.enter_context(sides.scratch()), count()
        url = stack.enter_context(private_server(folder / "redis", progress))
        settings = {"redis": url, "admin_token": sides.ADMIN_TOKEN, **dict.fromkeys(LIMITS, "10000000")}
        env = {f"FACEDOWN_{name.upper()}": value for name, value in settings.items()}

        def start(name: str, *ports: int) -> psutil.Process:
            command = [sys.executable, *sides.FACEDOWN, name, *(f"--port={port}" for port in ports)]
            log = folder / f"{name}-{next(numbers)}.log"
            return stack.enter_context(server_process(command, log, env, ports, may_end=True))

        def replace_jobs() -> None:
            os.killpg(jobs.pid, signal.SIGKILL)
            start("jobs")

        ports = free_port(), free_port()
        jobs, doomed, _ = start("jobs"), start("worker", ports[0]), start("worker", ports[1])
        redis = stack.enter_context(Redis.from_url(url))
        yield Club(
            [f"127.0.0.1:{port}" for port in ports], sides.ADMIN_TOKEN, redis, doomed.kill, replace_jobs
        )


@asynccontextmanager
async def _clients(club: Club) -> AsyncIterator[Sequence[AsyncClient]]:
    """One that begins at each worker."""
    timing = Timing(patience=120, deadline=20)
    async with (
        asyncio.timeout(LONGEST),
        AsyncClient(club.addresses, timing=timing) as one,
        AsyncClient(club.addresses[::-1], timing=timing) as other,
    ):
        yield one, other


async def _players(club: Club, client: AsyncClient, number: int) -> list[CreatePlayerResponse]:
    return [await client.create_player(f"Bot {each}", token=club.admin) for each in range(number)]


async def crowd(club: Club, tables: int, wait: float) -> Rows:
    """Four players for each table. The worker is killed when a tenth of them have their cards.

    Their ratings are set so far apart that nobody is matched for `wait` seconds, in which all can arrive.
    """
    async with _clients(club) as clients:
        players, gap = await _players(club, clients[1], 4 * tables), (100 + 10 * wait) / 2
        ratings = {
            each.player.id: RATING.pack(MU + gap * (number + 20 * (number // 4)) / SCALE, SIGMA, 1)
            for number, each in enumerate(players)
        }
        club.redis.hset(stream_key(stream_of(GAME), f"{Results.prefix}ratings"), mapping=ratings)  # type: ignore[arg-type]
        waiting, dealt, killed_at = [0], list[str](), 0.0

        async def find(number: int) -> None:
            nonlocal killed_at
            token = players[number].token
            seat = await clients[number % 2].find_game(GAME, 4, token, rated=True, on_waiting=waiting.append)
            dealt.append(seat.table.id)
            if len(dealt) == max(1, len(players) // 10):
                club.kill_worker()
                killed_at = time.monotonic()

        await asyncio.gather(*map(find, range(len(players))))
        after_kill = time.monotonic() - killed_at
        seats = [await clients[1].list_seats(club.admin, player_id=each.player.id) for each in players]
    figures = {
        "players": len(players),
        "most_waiting": max(waiting),
        "with_one_table": sum(len(each) == 1 for each in seats),
        "full_tables": sum(size == 4 for size in Counter(dealt).values()),
        "tables_made": len(set(club.redis.scan_iter("fd:{??}:log:*", count=10_000))),
        "places_left": club.redis.hlen(KEYS[0]),
        "s_from_kill_to_last_deal": after_kill,
    }
    return {"crowd": figures}


async def tournament(club: Club, bots: int, seats: int, rounds: int, hands: int) -> Rows:
    """The jobs are killed at the first result, and the worker during the second round's games."""
    async with _clients(club) as clients:
        client = clients[1]
        options = {"hands": hands}
        made = await client.create_tournament(
            GAME, seats, rounds, club.admin, options=options, pause_seconds=0
        )
        players, kills = await _players(club, client, bots), Counter[str]()
        for each in players:
            await client.join_tournament(made.id, each.token)

        async def play(number: int) -> None:
            games = clients[number % 2].tournament_seats(made.id, players[number].token, passing=Passing(0))
            async for seat in games:
                kills["seats"] += 1
                if kills["seats"] == bots + bots // 2:
                    kills["worker"] += 1
                    club.kill_worker()
                await seat.play(bot_named(GAME, "random"))

        async def kill_jobs() -> None:
            async with aclosing(client.watch_results(GAME, club.admin)) as results:
                await anext(results)
            kills["jobs"] += 1
            club.replace_jobs()

        began = time.monotonic()
        await client.start_tournament(made.id, club.admin)
        await asyncio.gather(kill_jobs(), *map(play, range(bots)))
        seconds, shown = time.monotonic() - began, await client.get_tournament(made.id)
        results = await client.list_results(game=GAME, most=None, token=club.admin)

    points = dict.fromkeys((each.player.id for each in players), 0.0)
    for result in results:
        places = [each.place for each in result.seats]
        for seat in result.seats:
            others = [place > seat.place for place in places if place != seat.place]
            points[seat.player.id] += sum(others) / len(others) if others else 0.5
    figures: dict[str, float | str] = {
        "bots": bots,
        "killed": kills["worker"] + kills["jobs"],
        "ended": shown.tournament.end_reason,
        "tables": sum(len(each.tables) for each in shown.rounds),
        "results": len(results),
        "played_every_round": sum(
            [score.kind for score in each.scores] == ["played"] * rounds for each in shown.standings
        ),
        "points_as_in_results": sum(
            abs(each.points - points[each.player.id]) < 1e-9 for each in shown.standings
        ),
        "draws_check": not fault_in_draws(shown),
        "seconds": seconds,
    }
    return {"tournament": figures}
