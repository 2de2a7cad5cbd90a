"""Who may have a table's record, and telling a live table that the admin has looked."""

import hmac

import structlog

from facedown.table.events import Inspected
from facedown.table.fairness import token_hash
from facedown.table.new_events import NewEvent
from facedown.table.refusals import Refusal
from facedown.table.state import Table
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import ADMIN, Caller

logger = structlog.get_logger()


def check_may_read(worker: WorkerContext, table: Table, caller: Caller) -> None:
    """Whether the record is this caller's once the table has ended."""
    is_shared = hmac.compare_digest(caller.token_hash, token_hash(worker.credentials.share_token(table.id)))
    if not (table.created.open_record or is_shared):
        caller.require(table, "seat", ADMIN)


async def open_record(worker: WorkerContext, table_id: str, caller: Caller) -> int | None:
    """The number of the last event that the caller may read, or None for all that there are."""
    worker.limits.count("replays", caller)
    return await (inspect(worker, table_id) if caller.is_admin else ended_record(worker, table_id, caller))


async def ended_record(worker: WorkerContext, table_id: str, caller: Caller) -> int:
    """The number of the table's last event, if it has ended and its record is the caller's."""
    async with worker.present(table_id, caller) as table:
        check_may_read(worker, table, caller)
        if not table.over:
            raise Refusal(
                "WRONG_STATE",
                "The record holds every card, so it opens when the table has ended. "
                "Until then, a seat can get its own history.",
            )
        return table.seq


async def inspect(worker: WorkerContext, table_id: str) -> int | None:
    """Tell a live table that the admin looks at its cards, and give its head. A halted one has none."""

    def decide(table: Table, now: int) -> NewEvent | None:
        return None if table.over else NewEvent("admin", Inspected())

    try:
        return (await worker.rooms.write(table_id, decide)).seq
    except Refusal as refusal:
        if refusal.reason != "TABLE_HALTED":
            raise
    logger.warning("the admin has looked at a halted table, which cannot be told", table=table_id)
    return None
