"""A run: seat the tables, count their actions for a while, and close those that are still in play."""

import asyncio
import time
from collections.abc import Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass

from grpc import StatusCode

from facedown.client import AsyncClient, FacedownError, TooLate, Unreachable
from facedown.engine import Seat
from facedown.load.games import SEATS, actions, take_seats
from facedown.load.latencies import Latencies

SEATING_SECONDS = 60
CLOSING_SECONDS = 20
AT_A_TIME = 20  # tables being made or closed
PERCENTILES = {"p50": 50, "p90": 90, "p99": 99, "max": 100}


@dataclass(frozen=True)
class Plan:
    game: str
    tables: int
    seconds: float
    token: str = ""  # the admin's, if any


@dataclass(frozen=True)
class Report:
    game: str
    tables: int
    seconds: float
    actions: int
    games: int
    actions_per_second: float
    latency_ms: dict[str, float | None]
    client_cpu: float  # the share of one core that this process used


class Run:
    """`connect` gives the client of a table, by its number. The first error at any table stops them all."""

    def __init__(self, plan: Plan, connect: Callable[[int], AsyncClient]) -> None:
        self.stop = asyncio.Event()
        self.open_tables: set[str] = set()  # after the run, those that could not be closed
        self._plan, self._connect = plan, connect
        self._error: Exception | None = None
        self._setup_slots = asyncio.Semaphore(AT_A_TIME)
        self._seated: set[int] = set()
        self._all_seated = asyncio.Event()
        self._latencies, self._games = Latencies(), 0

    async def measure(self) -> Report:
        tables = [asyncio.create_task(self._play_games(number)) for number in range(self._plan.tables)]
        try:
            await self._wait(SEATING_SECONDS, self._all_seated)
            if not self._all_seated.is_set() and not self.stop.is_set():
                slow = f"Only {len(self._seated)} tables were seated in {SEATING_SECONDS} s. Try fewer."
                raise Unreachable(StatusCode.DEADLINE_EXCEEDED, "SEATING_TOO_SLOW", slow)
            report = await self._count()
            error = self._error
        finally:
            self.stop.set()
            _, late = await asyncio.wait(tables, timeout=CLOSING_SECONDS)
            while late:  # a cancelled task still tries to close its table, so cancel until it ends
                for table in late:
                    table.cancel()
                _, late = await asyncio.wait(late, timeout=0.1)
        if error:
            raise error
        return report

    async def _count(self) -> Report:
        self._latencies, self._games = Latencies(), 0
        began, cpu = time.perf_counter(), time.process_time()
        await self._wait(self._plan.seconds)
        seconds, count = time.perf_counter() - began, len(self._latencies)
        return Report(
            game=self._plan.game,
            tables=len(self._seated),
            seconds=round(seconds, 3),
            actions=count,
            games=self._games,
            actions_per_second=round(count / seconds, 1),
            latency_ms={name: self._latencies.percentile(percent) for name, percent in PERCENTILES.items()},
            client_cpu=round((time.process_time() - cpu) / seconds, 2),
        )

    async def _wait(self, seconds: float, *events: asyncio.Event) -> None:
        """Ends early if the run is stopped, or at any of the events."""
        waits = [asyncio.create_task(event.wait()) for event in (self.stop, *events)]
        await asyncio.wait(waits, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        for wait in waits:
            wait.cancel()

    async def _play_games(self, number: int) -> None:
        try:
            async with self._connect(number) as client:
                while not self.stop.is_set():
                    await self._one_game(number, client)
        except Exception as error:
            self._fail(error)

    async def _one_game(self, number: int, client: AsyncClient) -> None:
        # Stopping never cancels CreateTable, whose answer has the only token that can close the table.
        async with self._setup_slots:
            if self.stop.is_set():
                return
            made = await client.create_table(self._plan.game, SEATS, token=self._plan.token)
        table_id = made.table.id
        self.open_tables.add(table_id)
        try:
            async with self._setup_slots:
                tokens = {} if self.stop.is_set() else await take_seats(client, table_id, self._plan.token)
            if tokens:
                self._seated.add(number)
                if len(self._seated) == self._plan.tables:
                    self._all_seated.set()
                await self._play_until_stopped(client, table_id, tokens)
        except FacedownError as error:
            self._fail(error)
        finally:
            if table_id in self.open_tables:
                async with self._setup_slots:
                    with suppress(TooLate):  # a move in flight has just ended the game
                        await client.close_table(table_id, made.owner_token)
                self.open_tables.remove(table_id)

    async def _play_until_stopped(self, client: AsyncClient, table_id: str, tokens: dict[Seat, str]) -> None:
        async def play() -> None:
            async with aclosing(actions(client, table_id, tokens)) as played:
                async for action in played:
                    self._latencies.add(action.seconds)
            self._games += 1
            self.open_tables.remove(table_id)

        game, stopped = asyncio.create_task(play()), asyncio.create_task(self.stop.wait())
        await asyncio.wait((game, stopped), return_when=asyncio.FIRST_COMPLETED)
        stopped.cancel()
        if not game.cancel():
            game.result()

    def _fail(self, error: Exception) -> None:
        self._error = self._error or error
        self.stop.set()
