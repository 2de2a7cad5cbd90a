"""Disputes in a backup, where each stands in the file of its table's extras, and in a rebuild."""

from facedown.disputes.store import Dispute, Disputes
from facedown.records.json_lines import Unreadable
from facedown.store.backup_file import Backup
from facedown.store.indexes import stored_ids
from facedown.store.rebuild import clear_damaged
from facedown.store.sections import Tally
from facedown.table_store.log import TableLog
from facedown.table_store.section import TableExtras, Tables


class ExtrasWithDisputes(TableExtras):
    disputes: list[Dispute]
    reports: dict[str, str]  # by dispute


class TablesWithDisputes(Tables):
    def __init__(self, log: TableLog) -> None:
        super().__init__(log)
        self._disputes = Disputes(log.servers)

    async def extras(self, table_id: str, tally: Tally) -> ExtrasWithDisputes:
        disputes = await self._disputes.of_table(table_id)
        reports = {each.id: report for each in disputes if (report := await self._disputes.report(each.id))}
        tally.counts["disputes"] += len(disputes)
        return ExtrasWithDisputes(
            **dict(await super().extras(table_id, tally)), disputes=disputes, reports=reports
        )

    def check(self, stream_id: str, backup: Backup) -> None:
        super().check(stream_id, backup)
        if any(dispute.table_id != stream_id for dispute in _extras(stream_id, backup).disputes):
            raise Unreadable(f"It files another table's dispute under {stream_id}.")

    async def restore(self, stream_id: str, backup: Backup, tally: Tally) -> None:
        await super().restore(stream_id, backup, tally)
        extras = _extras(stream_id, backup)
        for dispute in extras.disputes:
            if report := extras.reports.get(dispute.id):  # first, or a running job would write another
                await self._disputes.keep_report(dispute.id, report)
            await self._disputes.file(dispute)
        tally.counts["disputes"] += len(extras.disputes)

    async def rebuild(self, tally: Tally) -> None:
        await super().rebuild(tally)
        await clear_damaged(self.streams.servers, ["disputes", "unreported"])
        for table_id in await stored_ids(self.streams.servers, "disputes"):
            tally.counts["disputes"] += await self._disputes.reindex(table_id)


def _extras(table_id: str, backup: Backup) -> ExtrasWithDisputes:
    return backup.parsed(f"tables/{table_id}.json", ExtrasWithDisputes)
