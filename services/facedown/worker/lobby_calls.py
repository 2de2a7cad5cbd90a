"""The RPCs that make and find tables."""

import asyncio
from contextlib import suppress

from facedown.bots import bot_names
from facedown.engine import BadSetup
from facedown.engine.choices import shown
from facedown.engine.games import game_named
from facedown.store import indexes
from facedown.table import fold
from facedown.table.events import Clocks, Created, is_player_id
from facedown.table.new_events import NewEvent
from facedown.table.refusals import Refusal
from facedown.table.state import Table
from facedown.v1 import table_pb2
from facedown.v1 import table_service_pb2 as pb
from facedown.wire.games import read_options
from facedown.wire.tables import table_message
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller, secret_id
from facedown.worker.games import game_messages
from facedown.worker.limits import LONGEST_CLOCK, SLOWEST_BOT
from facedown.worker.new_tables import open_table, own_keys, reserving
from facedown.worker.player_tables import PlayerTables

TURN_SECONDS, WINDOW_SECONDS = 60, 15
PAGE, LARGEST_PAGE = 50, 200


def chosen_bot(game: str, name: str) -> str:
    names = bot_names(game)
    if name and name not in names:
        raise Refusal("BAD_OPTIONS", f"There is no bot {shown(name)}. The bots: {', '.join(names)}.")
    return name or names[0]


class LobbyCalls:
    def __init__(self, worker: WorkerContext) -> None:
        self._worker = worker
        self._rooms = worker.rooms

    async def describe_games(
        self, request: pb.DescribeGamesRequest, caller: Caller
    ) -> pb.DescribeGamesResponse:
        return pb.DescribeGamesResponse(games=game_messages())

    async def create_table(self, request: pb.CreateTableRequest, caller: Caller) -> pb.CreateTableResponse:
        if self._worker.settings.create_needs_admin:
            caller.require_admin()
        request_id, credentials = secret_id(request.request_id), self._worker.credentials
        owner = await self._worker.current_identity(caller)
        table_id = credentials.table_id(f"create{' by ' + owner.player_id if owner else ''} {request_id}")
        retry = credentials.request("create", request_id, request.SerializeToString(deterministic=True))
        await self._worker.count_unless_retry("creates", caller, table_id, retry)
        try:
            game = game_named(request.game)
            options = game.read_options(read_options(game.name, request.options), request.preset)
            game.check_table(request.seats, options)
        except BadSetup as fault:
            raise Refusal("BAD_OPTIONS", str(fault)) from None
        token = credentials.token("owner", request_id)
        created = Created(
            game=game.name,
            rules=game.rules_for(options),
            seats=request.seats,
            options=options.model_dump(mode="json"),
            bots=request.bots,
            bot=chosen_bot(game.name, request.bot),
            listed=request.listed,
            open_record=request.open_record,
            strict_deal=request.strict_deal or None,
            stand_in=request.stand_in or None,
            **reserving(await self._reserved(request), request.reserved_seconds, self._clocks(request)),
            **await own_keys(self._worker, table_id, token, owner),
        )
        if owner:
            fold.write(Table(created), NewEvent("owner", created), 0)  # so that a refused table is not noted
            await self._worker.players.note_table(owner.player_id, table_id)
        table = await open_table(self._worker, created, retry, owner)
        if owner:
            if table.owner_generation < owner.generation:  # a retry after a sign-out
                await PlayerTables(self._worker).rotate(table_id, owner.player_id, owner.generation)
            token = credentials.player_tokens(table_id, owner.player_id, owner.generation).owner
        return pb.CreateTableResponse(table=table_message(table), owner_token=token)

    async def list_tables(self, request: pb.ListTablesRequest, caller: Caller) -> pb.ListTablesResponse:
        if request.all_live:
            caller.require_admin()
        size = min(request.page_size or PAGE, LARGEST_PAGE)
        score, _, last = request.page_token.partition(".")
        if request.page_token and not (score.isascii() and score.isdigit() and len(score) < 16):
            raise Refusal("BAD_REQUEST", "That page token is not one that ListTables gave.")
        before = (int(score), last) if score else None
        found = await indexes.newest(
            self._rooms.log.servers, "live" if request.all_live else "lobby", size + 1, before
        )
        tables = await asyncio.gather(*(self._listing(table_id) for _, table_id in found[:size]))
        more = "{}.{}".format(*found[size - 1]) if len(found) > size else ""
        wanted = request.all_live and not before
        halted = await indexes.newest(self._rooms.log.servers, "halted", LARGEST_PAGE) if wanted else []
        return pb.ListTablesResponse(
            tables=filter(None, tables), next_page_token=more, halted_table_ids=[each for _, each in halted]
        )

    async def _reserved(self, request: pb.CreateTableRequest) -> list[str]:
        if len(request.reserved_for) > request.seats:
            raise Refusal("BAD_OPTIONS", f"No more than the table's {request.seats} seats can be kept.")
        if request.reserved_seconds > LONGEST_CLOCK:
            raise Refusal("BAD_OPTIONS", f"A seat is kept for at most {LONGEST_CLOCK} seconds.")
        for player_id in request.reserved_for:
            if not is_player_id(player_id) or await self._worker.players.generation(player_id) is None:
                raise Refusal("UNKNOWN_PLAYER", f"There is no player {shown(player_id)} to keep a seat for.")
        return list(request.reserved_for)

    def _clocks(self, request: pb.CreateTableRequest) -> Clocks:
        settings = self._worker.settings
        turn = request.turn_seconds if request.HasField("turn_seconds") else TURN_SECONDS
        window = request.window_seconds if request.HasField("window_seconds") else min(turn, WINDOW_SECONDS)
        bot = request.bot_millis if request.HasField("bot_millis") else settings.bot_millis
        if max(turn, window) > LONGEST_CLOCK:
            raise Refusal("BAD_OPTIONS", f"A clock is at most {LONGEST_CLOCK} seconds.")
        if bot > SLOWEST_BOT:
            raise Refusal("BAD_OPTIONS", f"A bot takes at most {SLOWEST_BOT} ms.")
        return Clocks(
            turn=turn * 1000,
            window=window * 1000,
            bot=bot,
            away=settings.away_millis,
            fill=settings.fill_seconds * 1000,
            reveal=settings.reveal_seconds * 1000,
            idle=settings.idle_seconds * 1000,
            grace=settings.grace_seconds * 1000,
        )

    async def _listing(self, table_id: str) -> table_pb2.Table | None:
        with suppress(Refusal), self._rooms.enter(table_id) as room:  # a halted table must not hide the rest
            async with room.present() as table:
                return table_message(table)
        return None
