"""What making a table takes, whether it is new or a rematch."""

import asyncio
import secrets
from typing import Any

from facedown.store.requests import Request
from facedown.table import fairness, fold
from facedown.table.events import Clocks, Created
from facedown.table.state import Table
from facedown.worker.context import WorkerContext
from facedown.worker.identities import Identity
from facedown.worker.player_tables import PlayerTables

RESERVED_SECONDS = 300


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
