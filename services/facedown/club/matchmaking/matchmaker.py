"""A worker's part in the queues: it keeps its callers' places alive, and claims the groups that it finds.

Every worker with a waiting caller looks at all the places, and of two that claim the same one, one fails.
"""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from facedown.club.conduct import conduct
from facedown.club.matchmaking import metrics
from facedown.club.matchmaking.grouping import groups
from facedown.club.matchmaking.places import Match, Place, Queue
from facedown.club.matchmaking.store import Queues
from facedown.players.directory import Directory
from facedown.table.refusals import Refusal
from facedown.worker.scheduler import Scheduler

LOOK, RENEW = 0.25, 1  # seconds between looks at the queues, and between renewals of the places
MOST_CLAIMS = 16  # of one queue, in one look
CONDUCT_KEPT = 30  # seconds; a group's blocks and bans are read afresh before it is claimed
ACCOUNT = "matchmaking"


class Waiter(NamedTuple):
    place: Place
    tell: Callable[[int], None]  # how many wait in its queue
    gone: asyncio.Event


class Matchmaker:
    def __init__(self, queues: Queues, directory: Directory, scheduler: Scheduler) -> None:
        self._queues, self._directory, self._scheduler = queues, directory, scheduler
        self._waiters: dict[str, Waiter] = {}  # by the name of the stream
        self._has_waiters = asyncio.Event()
        metrics.WAITING.set_function(lambda: len(self._waiters))

    async def keep(self, place: Place, tell: Callable[[int], None]) -> None:
        """Until the place has been claimed, replaced or lost."""
        self._waiters[place.stream] = waiter = Waiter(place, tell, asyncio.Event())
        self._has_waiters.set()
        try:
            await waiter.gone.wait()
        finally:
            del self._waiters[place.stream]
            if not self._waiters:
                self._has_waiters.clear()

    async def renew_places(self) -> None:
        while await self._has_waiters.wait():
            with suppress(Refusal):
                await self._queues.renew([each.place.player for each in self._waiters.values()])
            await asyncio.sleep(RENEW)

    async def make_matches(self) -> None:
        while await self._has_waiters.wait():
            with suppress(Refusal):
                if await self._look():
                    continue
            await asyncio.sleep(LOOK)

    async def _look(self) -> bool:
        """Says whether it has claimed a group."""
        waiters = list(self._waiters.values())  # before the read, which a later one's place may miss
        queues: defaultdict[Queue, list[Place]] = defaultdict(list)
        for place in (places := await self._queues.places()):
            queues[place.queue].append(place)
        streams = {place.stream for place in places}
        for place, tell, gone in waiters:
            await self._scheduler.pace(ACCOUNT)
            if place.stream in streams:
                tell(len(queues[place.queue]))
            else:
                gone.set()
        own = {each.place.queue for each in waiters}
        return any([await self._match(queue, queues[queue]) for queue in own])

    async def _match(self, queue: Queue, places: list[Place]) -> bool:
        known = await conduct(self._directory, (each.player for each in places), CONDUCT_KEPT)
        allowed = [each for each in places if known[each.player].may_play]
        found = []
        for group in groups(allowed, queue.seats, self._queues.now(), lambda a, b: known[a].avoids(known[b])):
            await self._scheduler.pace(ACCOUNT)
            found += [group] * bool(group)
            if len(found) == MOST_CLAIMS:
                break
        return any(await asyncio.gather(*map(self._claim, found)))

    async def _claim(self, group: list[Place]) -> bool:
        fresh = (await conduct(self._directory, (each.player for each in group), 0)).values()
        if not all(one.may_play and not any(map(one.avoids, fresh)) for one in fresh):
            return False
        since = {each.player: each.since for each in group}
        origin = f"match {secrets.token_hex(16)}"
        match = Match(origin=origin, queue=group[0].queue, since=since, at=self._queues.now())
        is_claimed = await self._queues.claim(group, match)
        metrics.MATCHES.inc(is_claimed)
        return is_claimed
