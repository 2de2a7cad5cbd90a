"""The jobs that write the report on a dispute, and complete it."""

from facedown.disputes.report_store import DRAFTS
from facedown.disputes.reporter import Reporter
from facedown.disputes.store import UNREPORTED
from facedown.store.queues import Job
from facedown.table_store.log import TableLog


def dispute_jobs(log: TableLog) -> list[Job]:
    """Drafts are looked at in every sweep, so that a move has nothing to note for them."""
    reporter = Reporter(log)
    return [Job(UNREPORTED, reporter.report), Job(DRAFTS, reporter.complete)]
