"""What the disputes hold about a player: to hand it over, and to erase it."""

from collections.abc import Iterable

from google.protobuf.json_format import MessageToDict
from pydantic import JsonValue

from facedown.disputes.messages import dispute_message
from facedown.disputes.people import seat_of, table_at_start
from facedown.disputes.report_store import Reports
from facedown.disputes.reporter import Reporter
from facedown.disputes.reports import read_report, viewer_copy
from facedown.disputes.rulings import Rulings
from facedown.disputes.store import Disputes
from facedown.table_store.log import TableLog
from facedown.v1 import audit_service_pb2 as pb


class DisputesOfPlayers:
    """`table_ids` may name tables at which the player has no seat, or that were never made."""

    def __init__(self, log: TableLog) -> None:
        self._log, self._reporter = log, Reporter(log)
        self._disputes, self._reports = Disputes(log.servers), Reports(log.servers)
        self._rulings = Rulings(log.servers)

    async def erase_player(self, player_id: str, table_ids: Iterable[str]) -> None:
        """Its notes, and its name and chat in every report at those tables, now and later.

        Safe to do again, and before or after the tables' own texts are erased. After a Refusal, do it again.
        """
        for table_id in table_ids:
            # Until a game begins, the seat may go to somebody else.
            has_begun = await self._disputes.of_table(table_id) or await table_at_start(self._log, table_id)
            if has_begun and (seat := await seat_of(self._log, table_id, player_id)):
                await self._disputes.erase_seat(table_id, seat)
                if disputes := await self._disputes.of_table(table_id):
                    await self._reporter.write(table_id, disputes)

    async def export_player(self, player_id: str, table_ids: Iterable[str]) -> list[dict[str, JsonValue]]:
        """Its disputes, oldest first at each table, each as the JSON of a GetDisputeResponse.

        A report that was written during play holds only what the player's seat had been shown.
        """
        exported = []
        for table_id in table_ids:
            if not (disputes := await self._disputes.of_table(table_id)):
                continue
            table = await table_at_start(self._log, table_id)
            seat = await seat_of(self._log, table_id, player_id)
            for dispute in sorted((each for each in disputes if each.seat == seat), key=lambda each: each.at):
                stored = await self._reports.get(dispute.id)
                report = read_report(stored, dispute) if stored else None
                if report and report.verdict.status != pb.VERDICT_STATUS_PASSED:
                    report = viewer_copy(report, seat)
                message = dispute_message(dispute, bool(stored), await self._rulings.on(dispute), table)
                exported.append(MessageToDict(pb.GetDisputeResponse(dispute=message, report=report)))
        return exported
