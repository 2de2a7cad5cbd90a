"""Disputes in a backup, where each stands in the file of its table's extras, and in a rebuild."""

from facedown.disputes.report_store import DRAFTS, Before, Reports
from facedown.disputes.reporter import Reporter
from facedown.disputes.rulings import Rulings
from facedown.disputes.store import FILED, UNREPORTED, Dispute, Disputes
from facedown.records.json_lines import Unreadable
from facedown.store.backup_file import VERSION, Backup, BackupWriter
from facedown.store.indexes import stored_ids
from facedown.store.rebuild import clear_damaged
from facedown.store.sections import Section, Tally
from facedown.table_store.log import TableLog
from facedown.table_store.section import TableExtras, Tables


class ExtrasWithDisputes(TableExtras):
    disputes: list[Dispute]
    reports: dict[str, str]  # by dispute


def dispute_sections(log: TableLog) -> list[Section]:
    """The rulings come first, so that a backup taken during play has the dispute of each."""
    return [Section("rulings", Rulings(log.servers)), TablesWithDisputes(log)]


class TablesWithDisputes(Tables):
    def __init__(self, log: TableLog) -> None:
        super().__init__(log)
        self._disputes, self._reports = Disputes(log.servers), Reports(log.servers)
        self._reporter = Reporter(log)

    async def back_up(self, stream_id: str, backup: BackupWriter, tally: Tally) -> None:
        await super().back_up(stream_id, backup, tally)
        if any(dispute.replaced_token for dispute in await self._disputes.of_table(stream_id)):
            backup.version = VERSION  # version 1.0 would show it to the seat's new token

    async def extras(self, table_id: str, tally: Tally) -> ExtrasWithDisputes:
        disputes = await self._disputes.of_table(table_id)
        reports = (await self._reports.before(table_id, [each.id for each in disputes])).reports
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
                await self._reports.keep(dispute.id, report, None, Before({}, frozenset()))
            await self._disputes.file(dispute)
        tally.counts["disputes"] += len(extras.disputes)

    async def rebuild(self, tally: Tally) -> None:
        await super().rebuild(tally)
        await clear_damaged(self.streams.servers, [FILED, UNREPORTED, DRAFTS])
        for table_id in await stored_ids(self.streams.servers, "disputes"):
            for dispute in await self._disputes.of_table(table_id):
                await self._disputes.reindex(dispute, await self._reporter.requeue(dispute))
                tally.counts["disputes"] += 1
        await self._disputes.unlist_stray_rulings()


def _extras(table_id: str, backup: Backup) -> ExtrasWithDisputes:
    return backup.parsed(f"tables/{table_id}.json", ExtrasWithDisputes)
