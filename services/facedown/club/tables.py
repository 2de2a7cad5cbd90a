"""The tables that the club makes for chosen players. Nobody owns one."""

from collections.abc import Sequence

from facedown.table.state import Table
from facedown.v1.table_service_pb2 import CreateTableRequest
from facedown.worker.context import WorkerContext
from facedown.worker.new_tables import creation, open_table


async def open_club_table(
    worker: WorkerContext, origin: str, wanted: CreateTableRequest, player_ids: Sequence[str]
) -> Table:
    """As it was made, by this call or an earlier one: its id is `worker.credentials.table_id(origin)`.

    It keeps a seat for each player, and closes unless it is full within `wanted.reserved_seconds`. It may be
    rated whether or not CreateTable allows that.
    """
    table_id, token = worker.credentials.table_id(origin), worker.credentials.token("club", origin)
    created = await creation(worker, wanted, table_id, token, None, list(player_ids))
    if wait := created.reserved_millis:
        # The seats are kept until after the table closes, so that no stranger slips in between.
        clocks = created.clocks.model_copy(update={"fill": wait})
        created = created.model_copy(update={"clocks": clocks, "reserved_millis": wait + clocks.grace})
    request = worker.credentials.request("create", table_id, b"")
    return await open_table(worker, created, request, None)
