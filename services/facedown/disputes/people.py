"""The game and the people that a dispute is about: read from the log, so that no copy outlives erasure."""

from contextlib import suppress
from itertools import count

from facedown.table.refusals import BrokenLog
from facedown.table.state import Table
from facedown.table_store.log import TableLog

PAGE = 32  # events; most games start within the first page


async def table_at_start(log: TableLog, table_id: str) -> Table | None:
    """As its game began, after which no seat changes hands. None if the log does not get that far."""
    table = None
    with suppress(BrokenLog):
        for first in count(1, PAGE):
            if not (entries := await log.read(table_id, first, PAGE)):
                break
            for entry in entries:
                if (table := log.fold(table, entry)).game:
                    return table
    return None
