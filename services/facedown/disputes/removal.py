"""A table's disputes go when its record expires: their reports quote it."""

from facedown.disputes.report_store import DRAFTS
from facedown.disputes.rulings import TO_VOID, Rulings
from facedown.disputes.store import FILED, UNREPORTED, Disputes, erased_key
from facedown.store.names import index_key, shard_of, stream_key
from facedown.store.servers import Servers
from facedown.store.streams import PARTS


async def has_open_dispute(servers: Servers, table_id: str) -> bool:
    """One that has no ruling, or whose ruling has yet to reach the results."""
    disputes, shard = Disputes(servers), shard_of(table_id)
    if not (filed := await disputes.of_table(table_id)):
        return False
    [to_void] = await servers.run(shard, ("ZMSCORE", index_key(shard, TO_VOID), *(each.id for each in filed)))
    return any(to_void) or len(await disputes.ruled_among(table_id, filed)) < len(filed)


async def remove_disputes(servers: Servers, table_id: str) -> None:
    """With their reports and rulings. Safe to do again."""
    shard, rulings = shard_of(table_id), Rulings(servers)
    for dispute in await Disputes(servers).of_table(table_id):
        await servers.run(
            shard,
            *(
                ("ZREM", index_key(shard, index), dispute.id)
                for index in (*rulings.indexes, FILED, UNREPORTED)
            ),
            ("DEL", *(rulings.key(dispute.id, part) for part in PARTS)),
        )
    keys = erased_key(table_id), *(stream_key(table_id, part) for part in ("disputes", "reports", DRAFTS))
    await servers.run(shard, ("ZREM", index_key(shard, DRAFTS), table_id), ("DEL", *keys))
