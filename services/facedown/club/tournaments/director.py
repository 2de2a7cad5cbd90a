"""Takes tournaments from round to round. Every worker does so, and each step is safe to do twice."""

import asyncio
import time
from contextlib import suppress

import structlog

from facedown.club.conduct import conduct
from facedown.club.matchmaking.engagements import Engagements
from facedown.club.matchmaking.places import InTournament
from facedown.club.tournaments import events
from facedown.club.tournaments.cache import Tournaments
from facedown.club.tournaments.draw import draw
from facedown.club.tournaments.fold import Tournament
from facedown.club.tournaments.rounds import with_voids
from facedown.club.tournaments.store import DUE
from facedown.club.tournaments.tables import RoundTables
from facedown.engine.games import GAMES
from facedown.players.directory import Directory
from facedown.store import indexes
from facedown.table.refusals import Refusal
from facedown.worker.context import WorkerContext

POLL = 0.5  # seconds
MOST_DUE = 100  # tournaments a shard, in one look
BUSY_WAIT = 900_000  # ms for which a round waits, if too few of its players are free of other games
DAMAGED_WAIT = 60  # seconds before a damaged tournament is read, and so logged, again

logger = structlog.get_logger()


class Director:
    def __init__(
        self, worker: WorkerContext, directory: Directory, tournaments: Tournaments, engagements: Engagements
    ) -> None:
        self._worker, self._directory = worker, directory
        self._tournaments, self._engagements = tournaments, engagements
        self._tables = RoundTables(worker, tournaments)
        self._damaged: dict[str, float] = {}  # when to read each again

    async def run(self) -> None:
        while True:
            await asyncio.sleep(POLL)
            with suppress(Refusal):
                await self._look()

    async def _due(self) -> dict[str, Tournament]:
        due, now = {}, time.monotonic()
        self._damaged = {id_: until for id_, until in self._damaged.items() if until > now}
        for _, tournament_id in await indexes.overdue(self._tournaments.streams.servers, DUE, 0, MOST_DUE):
            if tournament_id in self._damaged:
                continue
            try:
                state = await self._tournaments.read(tournament_id)
            except Refusal as refusal:
                if refusal.reason == "INTERNAL":
                    self._damaged[tournament_id] = now + DAMAGED_WAIT
                continue
            if state.created.game in GAMES:  # or it is left to a worker that has the game
                due[tournament_id] = state
        return due

    async def _look(self) -> None:
        due = await self._due()
        opened = (id_ for each in due.values() for id_, at in each.pending.items() if at.stage == "open")
        ended = await self._tables.not_live(opened)
        for tournament_id, state in due.items():
            try:
                await self._step(tournament_id, state, ended)
            except Refusal as refusal:
                logger.warning("a tournament has to wait", tournament=tournament_id, reason=refusal.reason)
            except Exception as error:  # it must hold no other up
                logger.error("a tournament cannot go on", tournament=tournament_id, exc_info=error)

    async def _step(self, tournament_id: str, state: Tournament, ended: set[str]) -> None:
        for table_id in ended.intersection(state.pending):
            await self._tables.settle(tournament_id, state, table_id)
        if state.phase == "open" or not ended.isdisjoint(state.pending):
            state = await self._tournaments.write(tournament_id, _start_if_due)
        now = self._tournaments.streams.clock(tournament_id).now()
        if state.phase == "running" and not state.pending and now >= state.next_round_at:
            state = await self._next_round(tournament_id, state, now)
        await self._tables.open_drawn(tournament_id, state)

    async def _next_round(self, tournament_id: str, seen: Tournament, now: int) -> Tournament:
        """Does nothing if the tournament changes meanwhile, as when another worker comes first."""
        action: events.Action | None
        if not seen.has_rounds_left:
            action = events.Ended(why="completed")
        elif barred := await self._barred(seen):
            for player_id in barred:
                seen = await self._tournaments.withdraw(tournament_id, player_id, "barred")
            return seen
        elif len(seen.active) < seen.created.fewest_seats:
            action = events.Ended(why="too-few-players")
        else:
            action = await self._draw(tournament_id, seen, now)
        return await self._tournaments.write(
            tournament_id, lambda state, _: action if state.seq == seen.seq else None
        )

    async def _barred(self, state: Tournament) -> list[str]:
        """Its players who are banned or deleted."""
        found = await conduct(self._directory, state.active, max_age=0)
        return [each.player_id for each in found.values() if not each.may_play]

    async def _draw(
        self, tournament_id: str, state: Tournament, now: int
    ) -> events.Drawn | events.Ended | None:
        """A player who is at another of the club's tables sits the round out."""
        created = state.created
        free = await self._engagements.engage(
            state.active, InTournament(tournament=tournament_id, seq=state.seq)
        )
        if len(free) < created.fewest_seats:
            return events.Ended(why="too-few-players") if now > state.next_round_at + BUSY_WAIT else None
        voided = await self._tournaments.voided(state)
        secret, earlier = bytes.fromhex(created.secret), with_voids(state.rounds, voided)
        tables, byes = await asyncio.to_thread(
            draw, secret, free, earlier, created.fewest_seats, created.seats
        )
        ids = (self._tables.table_id(tournament_id, len(earlier) + 1, players) for players in tables)
        return events.Drawn(tables=dict(zip(ids, tables, strict=True)), byes=byes, voided=sorted(voided))


def _start_if_due(state: Tournament, now: int) -> events.Action | None:
    if state.phase != "open" or now < (state.due or 0):
        return None
    return events.Started() if state.created.start_at else events.Ended(why="not-started")
