"""The tables that the club makes for chosen players. Nobody owns one."""

from collections.abc import Sequence

from facedown.table.state import Table
from facedown.v1.table_service_pb2 import CreateTableRequest
from facedown.worker.context import WorkerContext
from facedown.worker.new_tables import creation, open_table


async def open_club_table(
    worker: WorkerContext,
    origin: str,
    wanted: CreateTableRequest,
    player_ids: Sequence[str],
    tournament_id: str = "",
) -> Table:
    """As it was made, by this call or an earlier one: its id is `worker.credentials.table_id(origin)`.

    Only these players may sit. It closes unless they all do within `wanted.reserved_seconds`, and then
    reveal their entropy. It may be rated whether or not CreateTable allows that.
    """
    table_id, token = worker.credentials.table_id(origin), worker.credentials.token("club", origin)
    created = await creation(worker, wanted, table_id, token, None, list(player_ids))
    wait = wanted.reserved_seconds * 1000
    clocks = created.clocks.model_copy(update={"fill": wait, "reveal": min(wait, created.clocks.reveal)})
    changes = {
        "clocks": clocks,
        "strict_deal": True,
        "reserved_only": True,
        "tournament": tournament_id or None,
    }
    request = worker.credentials.request("create", table_id, b"")
    return await open_table(worker, created.model_copy(update=changes), request, None)
