"""The game and the people that a dispute is about: read from the log, so that no copy outlives erasure."""

from contextlib import suppress
from itertools import count

from facedown.engine import Seat
from facedown.table.events import Joined, Moved, decode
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


async def seat_of(log: TableLog, table_id: str, player_id: str) -> Seat | None:
    """At a table whose game has begun. It folds nothing, so it serves a damaged log too."""
    holders = {}
    with suppress(BrokenLog):
        async for entry in log.entries(table_id):
            with suppress(BrokenLog):
                event = decode(entry)
                if isinstance(event.action, Moved):
                    break
                if isinstance(event.action, Joined):
                    holders[event.seat] = event.action.player_id
    return next((seat for seat, holder in holders.items() if holder == player_id), None)
