"""A worker's watchers of tournaments. Those of one tournament share one loop, and one reading of it."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from facedown.club.tournaments.cache import Tournaments
from facedown.club.tournaments.fold import Tournament
from facedown.club.tournaments.views import Views, open_table_of
from facedown.v1.club_service_pb2 import WatchTournamentResponse
from facedown.v1.tournament_pb2 import Standing
from facedown.worker.outboxes import Outbox
from facedown.worker.scheduler import Scheduler
from facedown.worker.services import as_refusal

POLL = 0.25  # seconds between looks at the stream
REFRESH = 2  # seconds between looks at what the stream does not hold: voids, names and the title
LEADERS = 50  # standings in a message
MESSAGES_A_SECOND = 50  # to all watchers of one tournament, for news that is not about their own seats
SENDING_COST = 0.001  # seconds


@dataclass
class Follower:
    player_id: str
    own_news: object = None  # as last sent; any change to it is sent at once
    sent: bytes = b""
    sent_at: float = 0


@dataclass
class Reading:
    state: Tournament
    shared: bytes  # the part of a message that is the same for all
    standings: dict[str, Standing]
    at: float = field(default_factory=time.monotonic)


class Feeds:
    def __init__(self, tournaments: Tournaments, views: Views, scheduler: Scheduler) -> None:
        self._tournaments, self._views, self._scheduler = tournaments, views, scheduler
        self._feeds: dict[str, tuple[dict[Outbox, Follower], asyncio.Task[None]]] = {}

    @contextmanager
    def following(self, tournament_id: str, player_id: str, outbox: Outbox) -> Iterator[None]:
        if tournament_id not in self._feeds:
            followers: dict[Outbox, Follower] = {}
            self._feeds[tournament_id] = followers, asyncio.create_task(self._feed(tournament_id, followers))
        followers, feeding = self._feeds[tournament_id]
        followers[outbox] = Follower(player_id)
        try:
            yield
        finally:
            del followers[outbox]
            if not followers:
                feeding.cancel()
                del self._feeds[tournament_id]

    async def _feed(self, tournament_id: str, followers: dict[Outbox, Follower]) -> None:
        reading = None
        while True:
            # Those who come during the read wait for the next, or they could be shown the past.
            present = list(followers.items())
            try:
                reading = await self._read(tournament_id, reading)
                for outbox, follower in present:
                    await self._tell(tournament_id, reading, outbox, follower, len(present))
            except Exception as error:
                refusal = as_refusal(error)
                for outbox, _ in present:
                    outbox.close(refusal)
            await asyncio.sleep(POLL)

    async def _read(self, tournament_id: str, last: Reading | None) -> Reading:
        state = await self._tournaments.read(tournament_id)
        if last and last.state is state and time.monotonic() < last.at + REFRESH:
            return last
        tournament = await self._views.tournament(tournament_id, state)
        standings = await self._views.standings(state, await self._tournaments.voided(state), LEADERS)
        shared = WatchTournamentResponse(tournament=tournament, standings=standings[:LEADERS])
        return Reading(state, shared.SerializeToString(), {each.player.id: each for each in standings})

    async def _tell(
        self, account: str, reading: Reading, outbox: Outbox, follower: Follower, crowd: int
    ) -> None:
        state, player_id = reading.state, follower.player_id
        table_id, is_last = open_table_of(state, player_id), state.due is None
        own_news = table_id, state.is_in(player_id), state.phase, is_last
        is_turn = time.monotonic() > follower.sent_at + crowd / MESSAGES_A_SECOND and not outbox.is_filling
        if own_news == follower.own_news and not is_turn:
            return
        own = WatchTournamentResponse(own=reading.standings.get(player_id), table_id=table_id)
        if (message := reading.shared + own.SerializeToString()) != follower.sent:
            await self._scheduler.pace(account, SENDING_COST)
            outbox.put(message)
            follower.own_news, follower.sent, follower.sent_at = own_news, message, time.monotonic()
        if is_last:
            outbox.close()
