"""The RPCs that make, find and join tables."""

import asyncio
import secrets
from contextlib import suppress
from typing import Any

from facedown.bots import bot_names
from facedown.engine import BadSetup
from facedown.engine.choices import shown
from facedown.engine.games import GAMES, game_named
from facedown.store import indexes
from facedown.store.requests import Request
from facedown.table import fairness, fold
from facedown.table.actions import NewEvent
from facedown.table.events import LONGEST_NAME, Clocks, Created, Entry, Joined, decode
from facedown.table.refusals import Refusal
from facedown.table.state import OWNER, Table
from facedown.v1 import table_pb2
from facedown.v1 import table_service_pb2 as pb
from facedown.wire.games import read_options
from facedown.wire.tables import game_message, table_message
from facedown.worker.cache_states import Ready
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller, secret_id
from facedown.worker.limits import LONGEST_CLOCK, SLOWEST_BOT, one_line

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
        return pb.DescribeGamesResponse(
            games=[game_message(game, bot_names(name)) for name, game in GAMES.items()]
        )

    async def create_table(self, request: pb.CreateTableRequest, caller: Caller) -> pb.CreateTableResponse:
        if self._worker.settings.create_needs_admin:
            caller.require_admin()
        self._worker.limits.count("creates", caller)
        request_id, credentials = secret_id(request.request_id), self._worker.credentials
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
            clocks=self._clocks(request),
            listed=request.listed,
            open_record=request.open_record,
            **await self._identity(credentials.table_id(f"create {request_id}"), token),
        )
        retry = credentials.request("create", request_id, request.SerializeToString(deterministic=True))
        return pb.CreateTableResponse(table=await self._open(created, retry), owner_token=token)

    async def rematch(self, request: pb.RematchRequest, caller: Caller) -> pb.RematchResponse:
        with self._rooms.enter(request.table_id) as room:
            async with room.present() as old:
                role = caller.require(old, "seat", OWNER, "admin")
                if not old.over:
                    raise Refusal("WRONG_STATE", "A rematch has to wait until this table has ended.")
        if self._worker.settings.create_needs_admin:
            caller.require_admin()
        self._worker.limits.count("creates", caller)
        origin, credentials = f"rematch {old.id}", self._worker.credentials
        token = credentials.token("rematch", old.id)
        bots = [player.bot for player in old.seating.players.values() if player.bot]
        changes = {
            "rules": old.game_type.rules_for(old.options),
            "bots": len(bots),
            "bot": bots[0] if bots else old.created.bot,
        }
        created = old.created.model_copy(
            update=changes | await self._identity(credentials.table_id(origin), token)
        )
        table = await self._open(created, credentials.request("create", origin, b""))
        return pb.RematchResponse(table=table, owner_token=token if role == OWNER else "")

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

    async def join_table(self, request: pb.JoinTableRequest, caller: Caller) -> pb.JoinTableResponse:
        self._worker.limits.count("joins", caller)
        request_id = secret_id(request.request_id)
        name = one_line(request.name, "name", LONGEST_NAME)
        if len(request.entropy_hash) not in (0, 32):
            raise Refusal("BAD_REQUEST", "An entropy hash is the 32 bytes of a SHA-256.")
        token = self._worker.credentials.token(f"seat {request.table_id}", request_id)

        def decide(table: Table, now: int) -> NewEvent:
            table.require_live()
            if request.commitment and request.commitment.hex() != table.created.commitment:
                raise Refusal("WRONG_COMMITMENT", "That is not this table's commitment.")
            seat = next(iter(table.seating.free), "")
            entropy_hash = request.entropy_hash.hex() or None
            joined = Joined(
                name=name or f"Player {seat[1:]}",
                token_hash=fairness.token_hash(token),
                entropy_hash=entropy_hash,
            )
            return NewEvent("player", joined, seat)

        # A join has no token yet, so its id is scoped to the table.
        entry = await self._worker.write(
            request.table_id, request_id, request, Caller(request.table_id), decide
        )
        table = await self._table(request.table_id, since=entry)
        return pb.JoinTableResponse(seat=decode(entry).seat or "", token=token, table=table)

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

    async def _identity(self, table_id: str, owner_token: str) -> dict[str, Any]:
        secret = secrets.token_bytes(32)
        return {
            "table": table_id,
            "secret": secret.hex(),
            "commitment": fairness.commitment(secret).hex(),
            "host_key": await self._rooms.keys.current(),
            "owner_token_hash": fairness.token_hash(owner_token),
        }

    async def _open(self, created: Created, request: Request | None) -> table_pb2.Table:
        """The table as it was made, whether by this call or by an earlier try."""
        first = await asyncio.shield(self._rooms.tasks.spawn(self._rooms.create(created, request)))
        table = fold.table_of(first)
        fold.read(table, first)
        return table_message(table)

    async def _table(self, table_id: str, since: Entry | None = None) -> table_pb2.Table:
        """At present, or as it was when this worker had just written `since`."""
        with self._rooms.enter(table_id) as room:
            if since and isinstance(room.cache, Ready) and room.written == room.cache.table.seq == since.seq:
                return table_message(room.cache.table)
            async with room.present() as table:
                return table_message(table)

    async def _listing(self, table_id: str) -> table_pb2.Table | None:
        with suppress(Refusal):  # one halted table must not hide the rest
            return await self._table(table_id)
        return None
