"""What making a table takes, whether it is new or a rematch."""

import asyncio
import secrets
from typing import Any

from facedown.bots import bot_names
from facedown.engine import BadSetup
from facedown.engine.choices import shown
from facedown.engine.games import game_named
from facedown.settings import Settings
from facedown.store.requests import Request
from facedown.table import fairness, fold
from facedown.table.events import Clocks, Created
from facedown.table.refusals import Refusal
from facedown.table.state import Table
from facedown.v1.table_service_pb2 import CreateTableRequest
from facedown.wire.games import read_options
from facedown.worker.context import WorkerContext
from facedown.worker.identities import Identity
from facedown.worker.limits import LONGEST_CLOCK, SLOWEST_BOT
from facedown.worker.player_tables import PlayerTables
from facedown.worker.rated import check_rated, within_bounds

TURN_SECONDS, WINDOW_SECONDS, RESERVED_SECONDS = 60, 15, 300


async def creation(
    worker: WorkerContext,
    wanted: CreateTableRequest,
    table_id: str,
    token: str,
    owner: Identity | None,
    reserved_for: list[str],
) -> Created:
    """The first event of the table that is wanted. Raises BAD_OPTIONS."""
    try:
        game = game_named(wanted.game)
        options = game.read_options(read_options(game.name, wanted.options), wanted.preset)
        game.check_table(wanted.seats, options)
    except BadSetup as fault:
        raise Refusal("BAD_OPTIONS", str(fault)) from None
    clocks = _clocks(wanted, worker.settings)
    if wanted.rated:
        check_rated(game, options, clocks, worker.settings)
    return Created(
        game=game.name,
        rules=game.rules_for(options),
        seats=wanted.seats,
        options=options.model_dump(mode="json"),
        bots=wanted.bots,
        bot=chosen_bot(game.name, wanted.bot),
        listed=wanted.listed,
        open_record=wanted.open_record,
        strict_deal=wanted.strict_deal or wanted.rated or None,
        stand_in=wanted.stand_in or None,
        rated=wanted.rated or None,
        **reserving(reserved_for, wanted.reserved_seconds, clocks),
        **await own_keys(worker, table_id, token, owner),
    )


def chosen_bot(game: str, name: str) -> str:
    names = bot_names(game)
    if name and name not in names:
        raise Refusal("BAD_OPTIONS", f"There is no bot {shown(name)}. The bots: {', '.join(names)}.")
    return name or names[0]


def _clocks(wanted: CreateTableRequest, settings: Settings) -> Clocks:
    def default(seconds: int) -> int:
        return within_bounds(seconds, settings) if wanted.rated else seconds

    turn = wanted.turn_seconds if wanted.HasField("turn_seconds") else default(TURN_SECONDS)
    window = (
        wanted.window_seconds if wanted.HasField("window_seconds") else default(min(turn, WINDOW_SECONDS))
    )
    bot = wanted.bot_millis if wanted.HasField("bot_millis") else settings.bot_millis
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


async def own_keys(
    worker: WorkerContext, table_id: str, token: str, owner: Identity | None
) -> dict[str, Any]:
    """The keys of `Created` that no two tables share. The token is the owner's, if no player owns it."""
    if owner:
        token = worker.credentials.player_tokens(table_id, owner.player_id, owner.generation).owner
    secret = secrets.token_bytes(32)
    return {
        "table": table_id,
        "secret": secret.hex(),
        "commitment": fairness.commitment(secret).hex(),
        "host_key": await worker.rooms.keys.current(),
        "owner_token_hash": fairness.token_hash(token),
        "owner": owner.player_id if owner else None,
        "generation": owner.generation if owner else None,
    }


def reserving(player_ids: list[str], seconds: int, clocks: Clocks) -> dict[str, Any]:
    """The keys of `Created` that keep seats. The table waits at least that long to be filled."""
    millis = (seconds or RESERVED_SECONDS) * 1000 if player_ids else 0
    return {
        "reserved_for": player_ids or None,
        "reserved_millis": millis or None,
        "clocks": clocks.model_copy(update={"fill": max(clocks.fill, millis)}),
    }


async def open_table(
    worker: WorkerContext, created: Created, request: Request | None, owner: Identity | None
) -> Table:
    """The table as it was made, whether by this call or by an earlier try. Its owner has noted it."""
    first = await asyncio.shield(worker.rooms.tasks.spawn(worker.rooms.create(created, request)))
    if owner:
        await PlayerTables(worker).catch_up(created.table, owner)
    table = fold.table_of(first)
    fold.read(table, first)
    return table
