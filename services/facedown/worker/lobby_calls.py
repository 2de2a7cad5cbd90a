"""The RPCs that describe the games and make tables."""

from facedown.engine.choices import shown
from facedown.table import fold
from facedown.table.events import is_player_id
from facedown.table.new_events import NewEvent
from facedown.table.refusals import Refusal
from facedown.table.state import Table
from facedown.v1 import table_service_pb2 as pb
from facedown.wire.tables import table_message
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller, secret_id
from facedown.worker.games import game_messages
from facedown.worker.limits import LONGEST_CLOCK
from facedown.worker.new_tables import creation, open_table
from facedown.worker.player_tables import PlayerTables


class LobbyCalls:
    def __init__(self, worker: WorkerContext) -> None:
        self._worker = worker

    async def describe_games(
        self, request: pb.DescribeGamesRequest, caller: Caller
    ) -> pb.DescribeGamesResponse:
        settings = self._worker.settings
        rated = pb.RatedTables(
            can_create=settings.create_rated,
            min_seconds=settings.rated_min_seconds,
            max_seconds=settings.rated_max_seconds,
        )
        return pb.DescribeGamesResponse(games=game_messages(), rated_tables=rated)

    async def create_table(self, request: pb.CreateTableRequest, caller: Caller) -> pb.CreateTableResponse:
        if self._worker.settings.create_needs_admin:
            caller.require_admin()
        request_id, credentials = secret_id(request.request_id), self._worker.credentials
        owner = await self._worker.current_identity(caller)
        table_id = credentials.table_id(f"create{' by ' + owner.player_id if owner else ''} {request_id}")
        retry = credentials.request("create", request_id, request.SerializeToString(deterministic=True))
        await self._worker.count_unless_retry("creates", caller, table_id, retry)
        if request.rated and not self._worker.settings.create_rated:
            raise Refusal("NOT_ALLOWED", "On this host, only matchmaking and tournaments make rated tables.")
        token = credentials.token("owner", request_id)
        created = await creation(self._worker, request, table_id, token, owner, await self._reserved(request))
        if owner:
            fold.write(Table(created), NewEvent("owner", created), 0)  # so that a refused table is not noted
            await self._worker.players.note_table(owner.player_id, table_id)
        table = await open_table(self._worker, created, retry, owner)
        if owner:
            if table.owner_generation < owner.generation:  # a retry after a sign-out
                await PlayerTables(self._worker).rotate(table_id, owner.player_id, owner.generation)
            token = credentials.player_tokens(table_id, owner.player_id, owner.generation).owner
        return pb.CreateTableResponse(table=table_message(table), owner_token=token)

    async def _reserved(self, request: pb.CreateTableRequest) -> list[str]:
        if len(request.reserved_for) > request.seats:
            raise Refusal("BAD_OPTIONS", f"No more than the table's {request.seats} seats can be kept.")
        if request.reserved_seconds > LONGEST_CLOCK:
            raise Refusal("BAD_OPTIONS", f"A seat is kept for at most {LONGEST_CLOCK} seconds.")
        for player_id in request.reserved_for:
            if not is_player_id(player_id) or await self._worker.players.generation(player_id) is None:
                raise Refusal("UNKNOWN_PLAYER", f"There is no player {shown(player_id)} to keep a seat for.")
        return list(request.reserved_for)
