"""The jobs that take old tables out of the archive, with their disputes."""

from facedown.archive.files import Archive
from facedown.disputes.removal import has_open_dispute, remove_disputes
from facedown.store.names import index_key, shard_of
from facedown.store.queues import Job
from facedown.table_store.expiry import EXPIRING, mark_expired
from facedown.table_store.log import TableLog

REMOVED_AFTER = 60_000  # ms from its expiry, so that no write that was under way puts a file back
ASKED_AGAIN = 3_600_000  # ms after which a table with an open dispute is looked at again
DAY = 86_400_000  # ms


class Expiry:
    def __init__(self, log: TableLog, archive: Archive, days: float) -> None:
        self._log, self._servers, self._archive, self._age = log, log.servers, archive, round(days * DAY)

    def jobs(self) -> list[Job]:
        """What has expired is removed even if the setting has since been taken away."""
        remove = Job(EXPIRING, self._remove, REMOVED_AFTER)
        return [remove, Job("dropped", self._expire, self._age)] if self._age else [remove]

    async def _expire(self, table_id: str) -> None:
        shard = shard_of(table_id)
        if await has_open_dispute(self._servers, table_id):
            later = self._log.clock(table_id).now() - self._age + ASKED_AGAIN
            await self._servers.run(shard, ("ZADD", index_key(shard, "dropped"), "XX", "GT", later, table_id))
        else:
            await self._servers.run(shard, ("DEL", *self._log.keys_of(table_id)))
            await mark_expired(self._servers, table_id)

    async def _remove(self, table_id: str) -> None:
        shard = shard_of(table_id)
        await self._archive.remove(table_id)
        await remove_disputes(self._servers, table_id)
        await self._servers.run(
            shard, ("DEL", *self._log.keys_of(table_id)), ("ZREM", index_key(shard, EXPIRING), table_id)
        )
