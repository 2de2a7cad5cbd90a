"""Finding a table's rematch. An ended log cannot note it, so its id follows from the old table's."""

from typing import NamedTuple

from facedown.worker.context import WorkerContext

MOST_REMATCHES = 20  # of one table; each of them can have its own


class Rematch(NamedTuple):
    table_id: str
    origin: str  # what its id derives from
    is_live: bool  # or else it has yet to be made


async def next_rematch(worker: WorkerContext, old_id: str) -> Rematch | None:
    """The first that has not ended, if there is one."""
    for number in range(MOST_REMATCHES):
        origin = f"rematch {old_id} {number}" if number else f"rematch {old_id}"
        table_id = worker.credentials.table_id(origin)
        if (life := await worker.rooms.log.life_of(table_id)) != "ended":
            return Rematch(table_id, origin, life == "live")
    return None
