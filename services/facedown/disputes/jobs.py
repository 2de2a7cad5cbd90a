"""The job that writes the report on a dispute."""

import structlog
from google.protobuf.json_format import MessageToJson

from facedown.disputes.reports import write_report
from facedown.disputes.store import Disputes
from facedown.store.queues import Job
from facedown.table_store.log import TableLog

logger = structlog.get_logger()


def dispute_jobs(log: TableLog) -> list[Job]:
    disputes = Disputes(log.servers)

    async def report(dispute_id: str) -> None:
        if (dispute := await disputes.get(dispute_id)) is None:
            return
        table_id = dispute.table_id
        refused = (await log.refused(table_id)).get(dispute.seat, [])
        entries, _ = await log.readable_entries(table_id)
        report = write_report(dispute, entries, refused, log.clock(table_id).now())
        await disputes.keep_report(dispute_id, MessageToJson(report, indent=None))
        logger.info("dispute reported", dispute=dispute_id)

    return [Job("unreported", report)]
