"""The tables in a backup and in a rebuild: their logs, in Redis or the archive, and their refused moves."""

from pydantic import BaseModel

from facedown.archive.files import OtherHistory
from facedown.records.record import record_text
from facedown.store.backup_file import VERSION, Backup, BackupWriter
from facedown.store.indexes import members
from facedown.store.rebuild import clear_damaged, rebuild
from facedown.store.sections import CannotCopy, Section, Tally
from facedown.table.events import version_of
from facedown.table.refusals import BrokenLog, Refusal
from facedown.table_store.expiry import expired_ids, mark_expired
from facedown.table_store.log import TableLog
from facedown.table_store.refused import Refused, put_refused, refused_json


class TableExtras(BaseModel):
    """What a table has besides its log: tables/ID.json in a backup."""

    archived: bool  # its log had been dropped from Redis
    refused: Refused


class Tables(Section):
    def __init__(self, log: TableLog) -> None:
        super().__init__("tables", log)
        self._log, self._archive = log, log.archive
        self._dropped: set[str] = set()

    async def is_empty(self) -> bool:
        return await super().is_empty() and not await members(self._log.servers, "dropped")

    async def ids(self) -> set[str]:
        in_redis = await self._log.ids()
        dropped = await members(self._log.servers, "dropped") - in_redis  # read second, so a drop hides none
        dropped -= (expired := await expired_ids(self._log.servers))
        if dropped and self._archive is None:
            raise CannotCopy(f"{len(dropped)} of the tables are in an archive. Name it with --archive.")
        self._dropped = dropped | await self._archived_ids() - in_redis - expired
        return in_redis | self._dropped

    async def back_up(self, stream_id: str, backup: BackupWriter, tally: Tally) -> None:
        if self._archive and stream_id in self._dropped:
            entries = await self._archive.intact_entries(stream_id)
        else:
            entries = [entry async for entry in self._log.entries(stream_id)]
        if not entries:
            raise BrokenLog(1, "It is missing.")
        backup.writestr(f"tables/{stream_id}.jsonl", record_text(stream_id, entries))
        backup.version = max(backup.version, *map(version_of, entries))
        backup.writestr(f"tables/{stream_id}.json", (await self.extras(stream_id, tally)).model_dump_json())

    async def extras(self, table_id: str, tally: Tally) -> TableExtras:
        return TableExtras(archived=table_id in self._dropped, refused=await self._log.refused(table_id))

    def check(self, stream_id: str, backup: Backup) -> None:
        super().check(stream_id, backup)
        backup.parsed(f"tables/{stream_id}.json", TableExtras)

    async def restore(self, stream_id: str, backup: Backup, tally: Tally) -> None:
        entries = backup.entries(self.name, stream_id)
        extras = backup.parsed(f"tables/{stream_id}.json", TableExtras)
        if not (extras.archived and self._archive):
            await self._log.put(stream_id, entries)
            await put_refused(self._log.servers, stream_id, extras.refused)
            return
        try:
            await self._archive.put(stream_id, entries)
        except OtherHistory:
            raise CannotCopy(
                f"The archive holds another history of {stream_id}. Name an empty one."
            ) from None
        if not await self._archive.verify_and_sync(stream_id, entries, refused_json(extras.refused)):
            raise CannotCopy(f"The archive does not give {stream_id} back as it was written.")
        await self._log.mark_dropped(stream_id)

    async def rebuild(self, tally: Tally) -> None:
        """Counts the tables that are "live", "ended" and "archived"."""
        await clear_damaged(self._log.servers, ["dropped"])
        servers = self._log.servers
        in_redis, expired = await self._log.ids(), await expired_ids(servers)
        for table_id in await self._archived_ids() - in_redis:
            await (
                mark_expired(servers, table_id) if table_id in expired else self._log.mark_dropped(table_id)
            )
        tally.counts["archived"] = len(await members(servers, "dropped") - in_redis - expired)

        def lacks_game(refusal: Refusal) -> bool:
            if is_missing := refusal.reason == "GAME_NOT_INSTALLED":
                tally.passed_over[refusal.message] += 1
            return is_missing

        broken = await rebuild(
            self._log, lambda table: tally.counts.update(["ended" if table.over else "live"]), lacks_game
        )
        for table_id, fault in broken.items():
            tally.broken[self.name, table_id] = fault
            await self._log.mark_halted(table_id)

    async def _archived_ids(self) -> set[str]:
        return set(await self._archive.table_ids() if self._archive else ())


class ExpiredTables(Section):
    """Only their ids, each as an empty file."""

    def __init__(self, log: TableLog) -> None:
        super().__init__("expired", log)

    async def is_empty(self) -> bool:
        return not await self.ids()

    async def ids(self) -> set[str]:
        return await expired_ids(self.streams.servers)

    async def back_up(self, stream_id: str, backup: BackupWriter, tally: Tally) -> None:
        backup.writestr(f"{self.name}/{stream_id}.jsonl", "")
        backup.version = VERSION

    def check(self, stream_id: str, backup: Backup) -> None:
        pass

    async def restore(self, stream_id: str, backup: Backup, tally: Tally) -> None:
        await mark_expired(self.streams.servers, stream_id)

    async def rebuild(self, tally: Tally) -> None:
        pass
