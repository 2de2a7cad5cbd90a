"""The work that a sign-out, a ban or a deletion leaves at the player's tables.

The event that asks for it puts the player in a queue, and any worker may finish it from there.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

import structlog

from facedown.players import events, metrics
from facedown.players.directory import TRUSTED_FOR, Directory
from facedown.players.fold import Player, State, Tombstone
from facedown.players.holdings import Holdings
from facedown.players.store import BY_AGE, ERASURES, ROTATIONS
from facedown.store import indexes, queues
from facedown.store.model_streams import Folded
from facedown.table.refusals import Refusal
from facedown.worker.tasks import Tasks

POLL_SECONDS, GAUGE_SECONDS = 1, 5
TURN_SECONDS = 8  # of one player's erasure, well within a claim
ROTATION_WAIT = 2  # seconds for which a call waits until its tables' tokens have ended
AT_ONCE = 4  # players of a queue, and tables of a player
GAUGES = {BY_AGE: metrics.PLAYERS, ROTATIONS: metrics.ROTATIONS, ERASURES: metrics.ERASURES}

logger = structlog.get_logger()


class Upkeep:
    def __init__(self, directory: Directory, holdings: Holdings, cache_seconds: float) -> None:
        self._directory, self._holdings, self._tables = directory, holdings, holdings.tables
        self._streams, self._servers = directory.streams, directory.streams.servers
        self._cache_seconds = cache_seconds

    async def run(self) -> None:
        """A rotation is left to its own call at first. An erasure waits until no cache accepts the player."""
        async with asyncio.TaskGroup() as loops:
            loops.create_task(self._poll(ROTATIONS, self.rotate, age=1000))
            loops.create_task(self._poll(ERASURES, self.erase, age=1000 * TRUSTED_FOR))
            loops.create_task(self._tidy_and_count())

    async def rotate_now(self, player_id: str, tasks: Tasks) -> None:
        """Waits a moment for it. It goes on if the caller hangs up."""
        await asyncio.wait([tasks.spawn(self.rotate(player_id))], timeout=ROTATION_WAIT)

    async def rotate(self, player_id: str) -> None:
        player = await self._directory.cache.read(player_id)
        if not isinstance(player, Player) or player.unrotated_since is None:
            return
        tables, generation = await self._directory.live_tables(player), player.generation
        is_banned = player.sanction("ban", self._directory.now(player_id))
        end_tokens = self._tables.ban if is_banned else self._tables.rotate
        done = await _each(tables, lambda table_id: end_tokens(table_id, player_id, generation))

        def decide(state: State | None, _: int) -> events.Rotated | None:
            is_due = isinstance(state, Player) and state.unrotated_since and state.generation == generation
            return events.Rotated(generation=generation) if is_due else None

        if len(done) == len(tables):
            await self._directory.cache.write(player_id, decide)
            await queues.release(self._servers, ROTATIONS, player_id)

    async def erase(self, player_id: str) -> None:
        """One turn of an erasure. The stream keeps only the tables that are left."""
        tombstone = await self._directory.cache.read(player_id)
        if not isinstance(tombstone, Tombstone) or tombstone.is_erased:
            return
        if tombstone.account:
            await self._directory.accounts.assign(tombstone.account, player_id, "")
        noted = await self._streams.all_tables(player_id) if tombstone.tables is None else []
        left = await self._strike_off(player_id, set(), noted)
        turn_ends = time.monotonic() + TURN_SECONDS
        in_time = (table_id for table_id in left if time.monotonic() < turn_ends)
        done = await _each(in_time, lambda table_id: self._holdings.erase(table_id, player_id))
        if not await self._strike_off(player_id, done, []):
            for holder in self._holdings.holders:
                await holder.erase(player_id)
            await self._directory.cache.write(player_id, lambda state, _: _erased(state))
        elif done:
            await queues.release(self._servers, ERASURES, player_id)

    async def _strike_off(self, player_id: str, done: set[str], noted: list[str]) -> tuple[str, ...]:
        """Rewrite the stream as the list of the tables that are left, and give them."""

        def decide(state: State | None, _: int) -> events.Erasing | None:
            if not isinstance(state, Tombstone):
                raise Refusal("HISTORY_LOST", "The deletion was lost in a failover.")
            left = [each for each in (noted if state.tables is None else state.tables) if each not in done]
            return None if tuple(left) == state.tables else events.Erasing(deleted_at=state.at, tables=left)

        head: Folded[State] = await self._streams.write(player_id, decide)
        assert isinstance(head.state, Tombstone)
        if not head.state.is_erased:
            await self._streams.forget_before(player_id, head)
        return head.state.tables or ()

    async def _poll(self, queue: str, work: Callable[[str], Awaitable[None]], age: int) -> None:
        async def claimed(player_id: str) -> None:
            if await queues.claim(self._servers, queue, [player_id]):
                await work(player_id)

        while True:
            await asyncio.sleep(POLL_SECONDS)
            await _each(await queues.waiting(self._servers, queue, age), claimed)

    async def _tidy_and_count(self) -> None:
        while True:
            self._directory.cache.drop_older_than(self._cache_seconds)
            for index, gauge in GAUGES.items():
                with suppress(Refusal):
                    gauge.set(await indexes.count(self._servers, index))
            await asyncio.sleep(GAUGE_SECONDS)


def _erased(state: State | None) -> events.Erased | None:
    is_due = isinstance(state, Tombstone) and state.tables == () and not state.is_erased
    return events.Erased() if is_due else None


async def _each(ids: Iterable[str], work: Callable[[str], Awaitable[None]]) -> set[str]:
    """Gives those for which the work was done. One that fails is logged, and holds no other up."""
    pending, done = iter(ids), set()

    async def work_on_some() -> None:
        for stream_id in pending:
            try:
                await work(stream_id)
                done.add(stream_id)
            except Refusal as refusal:
                logger.warning("work for a player is put off", stream=stream_id, reason=refusal.reason)
            except Exception as error:
                logger.error("work for a player failed", stream=stream_id, exc_info=error)

    await asyncio.gather(*(work_on_some() for _ in range(AT_ONCE)))
    return done
