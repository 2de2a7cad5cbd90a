"""The folds of tournaments that a worker keeps. Every read and write catches up with the stream first."""

from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable

import structlog

from facedown.club.attendance import attendance
from facedown.club.results.stream import Results
from facedown.club.tournaments.events import Action, Withdrawal, Withdrew
from facedown.club.tournaments.fold import Tournament
from facedown.club.tournaments.store import TournamentStreams
from facedown.store.model_streams import Folded
from facedown.store.requests import Request
from facedown.store.streams import PAGE
from facedown.table.entries import Entry
from facedown.table.events import is_table_id
from facedown.table.refusals import BrokenLog, Refusal
from facedown.worker.context import WorkerContext

MOST_CACHED = 500
UNREADABLE = ("UNKNOWN_TOURNAMENT", "INTERNAL")

Decide = Callable[[Tournament, int], Action | None]

logger = structlog.get_logger()


class PacedStreams(TournamentStreams):
    """A long tournament is folded in the gaps between moves."""

    def __init__(self, worker: WorkerContext) -> None:
        super().__init__(worker.rooms.log.servers)
        self._scheduler = worker.rooms.scheduler

    async def entries(self, stream_id: str, first: int = 1, page_size: int = PAGE) -> AsyncIterator[Entry]:
        async for entry in super().entries(stream_id, first, page_size):
            if entry.seq > first + 16:
                await self._scheduler.pace(stream_id)
            yield entry


class Tournaments:
    def __init__(self, worker: WorkerContext) -> None:
        self.streams, self.results = PacedStreams(worker), Results(worker.rooms.log.servers)
        self._worker = worker
        self._cached: OrderedDict[str, Folded[Tournament]] = OrderedDict()

    async def read(self, tournament_id: str) -> Tournament:
        return await self._at_head(tournament_id, lambda known: self.streams.load(tournament_id, known))

    async def find(self, tournament_id: str) -> Tournament | None:
        """None for one that is missing or damaged, which must hide no other."""
        try:
            return await self.read(tournament_id)
        except Refusal as refusal:
            if refusal.reason not in UNREADABLE:
                raise
            return None

    async def write(self, tournament_id: str, decide: Decide, request: Request | None = None) -> Tournament:
        """As ModelStreams.write."""

        def write(known: Folded[Tournament] | None) -> Awaitable[Folded[Tournament]]:
            return self.streams.write(
                tournament_id, lambda state, now: decide(state, now) if state else None, request, known
            )

        return await self._at_head(tournament_id, write)

    async def withdraw(self, tournament_id: str, player_id: str, why: Withdrawal) -> Tournament:
        def decide(state: Tournament, _: int) -> Withdrew | None:
            is_due = state.phase != "ended" and state.is_in(player_id)
            return Withdrew(player=player_id, why=why) if is_due else None

        return await self.write(tournament_id, decide)

    async def voided(self, state: Tournament) -> set[str]:
        """Those of its tables whose results are void now."""
        scored = [id_ for each in state.rounds for id_, at in each.tables.items() if at.stage == "scored"]
        return await self.results.voided_among(state.created.game, scored)

    async def holds(self, tournament_id: str, player_id: str) -> bool:
        """Whether the player is at one of its tables, or may be drawn for one at any moment."""
        if (state := await self.find(tournament_id)) is None:
            return False
        if state.awaits_draw(player_id):
            return True
        if not (table_id := state.table_of(player_id)):
            return False
        found = await attendance(self._worker, table_id)
        return found is None or found.holds(player_id) or (found.was_missed and player_id in found.came)

    async def _at_head(
        self, tournament_id: str, reach: Callable[[Folded[Tournament] | None], Awaitable[Folded[Tournament]]]
    ) -> Tournament:
        head: Folded[Tournament] = Folded()
        if is_table_id(tournament_id):
            async with self._worker.rooms.scheduler.line("tournament", tournament_id):
                try:
                    head = await reach(self._cached.get(tournament_id))
                except BrokenLog as fault:
                    logger.error("a tournament is damaged", tournament=tournament_id, event_seq=fault.seq)
                    raise Refusal(
                        "INTERNAL", "This tournament is damaged in the store. Tell the host."
                    ) from None
        if head.state is None:
            raise Refusal("UNKNOWN_TOURNAMENT", "There is no tournament with that id.")
        self._cached[tournament_id] = head
        self._cached.move_to_end(tournament_id)
        if len(self._cached) > MOST_CACHED:
            self._cached.popitem(last=False)
        return head.state
