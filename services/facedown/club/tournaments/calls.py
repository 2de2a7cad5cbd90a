"""The RPCs that make, enter, start and end tournaments."""

import asyncio

from facedown.club.tournaments import events
from facedown.club.tournaments.cache import Decide, Tournaments
from facedown.club.tournaments.creating import check_start, first_event
from facedown.club.tournaments.fold import Tournament
from facedown.club.tournaments.personal_data import TournamentsOfPlayers
from facedown.club.tournaments.views import Views
from facedown.players.device_writes import DeviceWrites
from facedown.players.directory import Directory, claimed_id
from facedown.store.requests import Request
from facedown.table.refusals import Refusal
from facedown.v1 import club_service_pb2 as pb
from facedown.v1 import tournament_pb2
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller, secret_id

MOST_PLAYERS, MOST_JOINS = 500, 5000
MOST_JOINS_EACH = 50  # so that no player can use up the others' sign-ups

Write = (
    pb.JoinTournamentRequest
    | pb.LeaveTournamentRequest
    | pb.StartTournamentRequest
    | pb.CancelTournamentRequest
)


class TournamentCalls:
    def __init__(
        self, worker: WorkerContext, directory: Directory, tournaments: Tournaments, views: Views
    ) -> None:
        self._worker, self._directory, self._tournaments, self._views = worker, directory, tournaments, views
        self._writes = DeviceWrites(worker, directory)

    async def create_tournament(
        self, request: pb.CreateTournamentRequest, caller: Caller
    ) -> pb.CreateTournamentResponse:
        if self._worker.settings.create_needs_admin:
            caller.require_admin()
        organiser = "" if caller.is_admin and not caller.identity else claimed_id(caller)
        self._worker.limits.count("creates", caller)
        request_id = secret_id(request.request_id)
        tournament_id = self._worker.credentials.table_id(f"tournament by {organiser} {request_id}")
        created = await first_event(self._worker, request, organiser)
        if organiser and created.title and (muted := await self._directory.refusal(organiser, "mute")):
            raise muted
        creating = self._create(tournament_id, created, self._worker.request(organiser, request_id, request))
        await asyncio.shield(self._worker.rooms.tasks.spawn(creating))
        state = await self._tournaments.read(tournament_id)
        return pb.CreateTournamentResponse(tournament=await self._views.tournament(tournament_id, state))

    async def join_tournament(
        self, request: pb.JoinTournamentRequest, caller: Caller
    ) -> pb.JoinTournamentResponse:
        player_id, tournament_id = claimed_id(caller), request.tournament_id
        self._writes.count(caller)
        seen = await self._tournaments.read(tournament_id)
        is_blocked = player_id in (await self._directory.conduct(seen.created.organiser)).blocked

        def decide(state: Tournament, _: int) -> events.Joined | None:
            if state.is_in(player_id):
                return None
            if not state.has_rounds_left:
                raise Refusal("WRONG_STATE", "This tournament has no round left to join.")
            if is_blocked or state.players.get(player_id) == "removed":
                raise Refusal("NOT_ALLOWED", "The organiser does not admit you to this tournament.")
            if player_id not in state.players and len(state.players) >= MOST_PLAYERS:
                raise Refusal("LIMIT_REACHED", f"This tournament is full, with {MOST_PLAYERS} players.")
            if state.joins[player_id] >= MOST_JOINS_EACH:
                raise Refusal("LIMIT_REACHED", f"You have signed up for it {MOST_JOINS_EACH} times already.")
            if state.joins.total() >= MOST_JOINS:
                raise Refusal("LIMIT_REACHED", f"A tournament takes at most {MOST_JOINS:,} sign-ups.")
            return events.Joined(player=player_id)

        await self._tournaments.streams.note(player_id, tournament_id, seen.created_at)
        return pb.JoinTournamentResponse(tournament=await self._write(request, caller, decide))

    async def leave_tournament(
        self, request: pb.LeaveTournamentRequest, caller: Caller
    ) -> pb.LeaveTournamentResponse:
        self._writes.count(caller)
        player_id = request.player_id or claimed_id(caller)
        is_own = caller.identity is not None and caller.identity.player_id == player_id

        def decide(state: Tournament, _: int) -> events.Withdrew | None:
            if not is_own:
                _require_organiser(state, caller)
                if player_id not in state.players:
                    raise Refusal("UNKNOWN_PLAYER", "That player has not signed up.")
            _require_live(state)
            is_due = state.is_in(player_id) if is_own else state.players[player_id] != "removed"
            return events.Withdrew(player=player_id, why="left" if is_own else "removed") if is_due else None

        return pb.LeaveTournamentResponse(tournament=await self._write(request, caller, decide))

    async def start_tournament(
        self, request: pb.StartTournamentRequest, caller: Caller
    ) -> pb.StartTournamentResponse:
        self._writes.count(caller)

        def decide(state: Tournament, _: int) -> events.Started | None:
            _require_organiser(state, caller)
            _require_live(state)
            if state.phase == "running":
                return None
            if (count := len(state.active)) < (fewest := state.created.fewest_seats):
                raise Refusal("WRONG_STATE", f"It takes {fewest} players to start, and has {count}.")
            return events.Started()

        return pb.StartTournamentResponse(tournament=await self._write(request, caller, decide))

    async def cancel_tournament(
        self, request: pb.CancelTournamentRequest, caller: Caller
    ) -> pb.CancelTournamentResponse:
        self._writes.count(caller)

        def decide(state: Tournament, _: int) -> events.Ended:
            _require_organiser(state, caller)
            _require_live(state)
            return events.Ended(why="cancelled")

        return pb.CancelTournamentResponse(tournament=await self._write(request, caller, decide))

    async def _create(self, tournament_id: str, created: events.Created, retry: Request | None) -> None:
        def decide(state: Tournament | None, now: int) -> events.Created | None:
            check_start(created, now)
            return None if state else created

        streams, organiser = self._tournaments.streams, created.organiser
        if organiser:
            await streams.note(organiser, tournament_id, streams.clock(tournament_id).now())
        await streams.write(tournament_id, decide, retry)
        if (
            organiser and await self._directory.generation(organiser) is None
        ):  # its erasure may have been first
            await TournamentsOfPlayers(self._tournaments).erase_in(tournament_id, organiser)

    async def _write(self, request: Write, caller: Caller, decide: Decide) -> tournament_pb2.Tournament:
        retry = self._worker.request(caller.scope, request.request_id, request)
        state = await self._tournaments.write(request.tournament_id, decide, retry)
        return await self._views.tournament(request.tournament_id, state)


def _require_organiser(state: Tournament, caller: Caller) -> None:
    if not caller.is_admin and claimed_id(caller) != state.created.organiser:
        raise Refusal("NOT_ALLOWED", "This needs the organiser's token, or the admin token.")


def _require_live(state: Tournament) -> None:
    if state.phase == "ended":
        raise Refusal("WRONG_STATE", "This tournament has ended.")
