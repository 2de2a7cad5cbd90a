"""Keeps a player to one of the club's games at a time, and makes the table of a match."""

from collections.abc import Awaitable, Callable, Sequence

from facedown.club.attendance import Attendance, attendance
from facedown.club.matchmaking.places import Engagement, InTournament, Match
from facedown.club.matchmaking.store import Queues
from facedown.club.tables import open_club_table
from facedown.v1.table_service_pb2 import CreateTableRequest
from facedown.worker.context import WorkerContext
from facedown.worker.new_tables import TURN_SECONDS, WINDOW_SECONDS
from facedown.worker.rated import within_bounds

# Whether a tournament, given by its id, still has a claim on a player.
TournamentHolds = Callable[[str, str], Awaitable[bool]]


class Engagements:
    def __init__(self, worker: WorkerContext, queues: Queues, tournament_holds: TournamentHolds) -> None:
        self._worker, self._queues, self._tournament_holds = worker, queues, tournament_holds

    def table_id(self, match: Match) -> str:
        return self._worker.credentials.table_id(match.origin)

    async def attendance(self, match: Match) -> Attendance:
        """Whoever asks first makes the table, so a crash after the claim loses nothing."""
        table_id = self.table_id(match)
        async with self._worker.rooms.scheduler.line("match", table_id):
            if found := await attendance(self._worker, table_id):
                return found
            if self._queues.now() > match.at + 1000 * self._worker.settings.show_up_seconds:
                return Attendance(is_over=True)
            await open_club_table(self._worker, match.origin, self._wanted(match), list(match.since))
            return Attendance(is_over=False)

    async def holds(self, engagement: Engagement | None, player_id: str) -> bool:
        if isinstance(engagement, Match):
            # The indexes are asked first: an ended table may be long, or in an archive that is out of reach.
            has_ended = await self._worker.rooms.log.life_of(self.table_id(engagement)) == "ended"
            return not has_ended and (await self.attendance(engagement)).holds(player_id)
        return engagement is not None and await self._tournament_holds(engagement.tournament, player_id)

    async def engage(self, player_ids: Sequence[str], wanted: InTournament) -> list[str]:
        """Take for a tournament those whom nothing else holds, out of any queue too. Gives them."""
        engaged: set[str] = set()
        for _ in range(2):  # another worker may be engaging the same players
            free = {}
            for player_id, stored in (await self._queues.engagements(player_ids)).items():
                held_by = stored.engagement
                is_ours = isinstance(held_by, InTournament) and held_by.tournament == wanted.tournament
                if is_ours or not await self.holds(held_by, player_id):
                    free[player_id] = stored
            engaged = free.keys() - await self._queues.engage(free, wanted)
            if len(engaged) == len(free):
                break
        return [player_id for player_id in player_ids if player_id in engaged]

    def _wanted(self, match: Match) -> CreateTableRequest:
        queue, settings = match.queue, self._worker.settings
        bots = queue.seats - len(match.since)
        rated = queue.rated and not bots
        return CreateTableRequest(
            game=queue.game,
            seats=queue.seats,
            preset=queue.preset,
            bots=bots,
            rated=rated,
            stand_in=not rated,
            turn_seconds=within_bounds(TURN_SECONDS, settings),
            window_seconds=within_bounds(WINDOW_SECONDS, settings),
            reserved_seconds=settings.show_up_seconds,
        )
