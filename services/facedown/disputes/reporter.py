"""Writes reports from the log, and writes them again as a game goes on or a player is erased."""

from collections.abc import Collection
from contextlib import suppress

import structlog
from google.protobuf.json_format import MessageToJson

from facedown.disputes.report_store import DRAFTS, Before, Reports
from facedown.disputes.reports import is_hand_in_play, is_named, parse_report, write_reports
from facedown.disputes.store import FILED, Dispute, Disputes, table_of
from facedown.engine import Seat
from facedown.store import queues
from facedown.store.indexes import members
from facedown.store.names import index_key, shard_of
from facedown.store.node import unavailable
from facedown.table.events import Entry, decode
from facedown.table.refusals import BrokenLog, Refusal
from facedown.table_store.log import TableLog
from facedown.v1 import audit_service_pb2 as pb

ATTEMPTS = 10

logger = structlog.get_logger()


class Reporter:
    def __init__(self, log: TableLog) -> None:
        self._log = log
        self._disputes, self._reports = Disputes(log.servers), Reports(log.servers)

    async def report(self, dispute_id: str) -> None:
        """Write a dispute's first report."""
        if (dispute := await self._disputes.get(dispute_id)) is None:
            return
        if not await self.requeue(dispute):
            await self.write(dispute.table_id, [dispute])
            logger.info("dispute reported", dispute=dispute_id)

    async def complete(self, table_id: str) -> None:
        """Write again those of a table's drafts whose hand has ended since, or all if the table has."""
        drafts = await self._reports.drafts(table_id)
        if await self._is_live(table_id):
            in_play = {dispute_id: seq for dispute_id, seq in drafts.items() if seq}
            ended_at = await self._last_hand_end(table_id, min(in_play.values())) if in_play else 0
            due = {dispute_id for dispute_id, seq in in_play.items() if seq < ended_at}
        else:
            due = set(drafts)
        if due:
            disputes = await self._disputes.of_table(table_id)
            await self.write(table_id, [each for each in disputes if each.id in due])
            logger.info("reports completed", table=table_id, reports=len(due))
        await queues.put_back(self._log.servers, DRAFTS, table_id)

    async def write(self, table_id: str, disputes: list[Dispute]) -> None:
        """From the log as it stands, without what the erased seats wrote."""
        for _ in range(ATTEMPTS):
            before = await self._reports.before(table_id, [each.id for each in disputes])
            is_live, refused = await self._is_live(table_id), await self._log.refused(table_id)
            entries, _ = await self._log.readable_entries(table_id)
            entries = [_without_texts(entry, before.erased) for entry in entries]
            reports = write_reports(table_id, disputes, entries, refused, self._log.clock(table_id).now())
            disputes = [
                dispute
                for dispute, report in zip(disputes, reports, strict=True)
                if not await self._keep(dispute, report, is_live, before)
            ]
            if not disputes:
                return
        raise unavailable("too many are writing the same report")

    async def requeue(self, dispute: Dispute) -> bool:
        """Queue a stored report if it is a draft, and leave it as it is. False if there is none."""
        before = await self._reports.before(dispute.table_id, [dispute.id])
        if (stored := before.reports.get(dispute.id)) is None:
            return False
        report = parse_report(stored)
        # Version 1.0 had no drafts: what it wrote about a table that has ended stays as it was read then.
        may_change = is_named(report) or await self._is_live(dispute.table_id)
        await self._reports.keep(dispute.id, stored, _draft(dispute, report) if may_change else None, before)
        return True

    async def requeue_live(self) -> None:
        """For a worker that starts: version 1.0 did not queue its drafts. A rebuild does the same."""
        try:
            filed = {table_of(each) for each in await members(self._log.servers, FILED)}
            for table_id in filed & await members(self._log.servers, "live") if filed else ():
                for dispute in await self._disputes.of_table(table_id):
                    await self.requeue(dispute)
        except Refusal as refusal:
            logger.warning("reports from version 1.0 may stay unfinished", why=refusal.message)

    async def _keep(self, dispute: Dispute, report: pb.Report, is_live: bool, before: Before) -> bool:
        draft = _draft(dispute, report) if is_live else None
        if (stored := before.reports.get(dispute.id)) and not before.erased:
            report = _with_lost_story(report, parse_report(stored))
        return await self._reports.keep(dispute.id, MessageToJson(report, indent=None), draft, before)

    async def _is_live(self, table_id: str) -> bool:
        shard = shard_of(table_id)
        [score] = await self._log.servers.run(shard, ("ZSCORE", index_key(shard, "live"), table_id))
        return score is not None

    async def _last_hand_end(self, table_id: str, after: int) -> int:
        """The last such event after this one, or 0. The host signs exactly the events that end a hand."""
        last = 0
        with suppress(BrokenLog):
            async for entry in self._log.entries(table_id, after + 1):
                last = entry.seq if entry.signature else last
        return last


def _draft(dispute: Dispute, report: pb.Report) -> int | None:
    if report.verdict.status != pb.VERDICT_STATUS_UNFINISHED:
        return None
    return report.verdict.events if is_hand_in_play(report, dispute.hand) else 0


def _with_lost_story(new: pb.Report, old: pb.Report) -> pb.Report:
    """If the log has since been damaged, the old story is the only one left: it takes the new verdict."""
    if not old.story or old.story[-1].seq <= new.verdict.events:
        return new
    old.verdict.CopyFrom(new.verdict)
    old.create_time.CopyFrom(new.create_time)
    return old


def _without_texts(entry: Entry, erased: Collection[Seat]) -> Entry:
    """What a seat with a player wrote travels beside the event, and the chain holds without it."""
    with suppress(BrokenLog):  # the audit will name it
        if erased and decode(entry).seat in erased:
            return Entry(entry.seq, entry.data, entry.hash, entry.signature)
    return entry
