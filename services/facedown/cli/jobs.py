"""`facedown jobs`."""

from typing import Annotated

from facedown.archive.storage import BadArchive
from facedown.cli import hosting
from facedown.cli.output import fail
from facedown.host.jobs import run_jobs
from facedown.store.urls import BadUrl
from facedown.table.refusals import Refusal
from facedown.webhooks.receivers import BadReceivers
from facedown.worker.monitoring import set_up_logging


def command(
    redis: hosting.Redis = None,
    broker: Annotated[str | None, hosting.flag("broker")] = None,
    archive: hosting.Archive = None,
    retention_seconds: Annotated[int | None, hosting.flag("retention_seconds")] = None,
    replicas: hosting.Replicas = None,
    archive_days: Annotated[float | None, hosting.flag("archive_days")] = None,
    webhooks: hosting.Webhooks = None,
) -> None:
    """Run Celery with its schedule: audit ended tables, report on disputes, archive, send webhooks.

    Any number of these may run on one Redis, and any may be killed.
    """
    settings = hosting.settings_from(**locals())
    hosting.require_redis(settings)
    set_up_logging(settings)
    try:
        raise SystemExit(run_jobs(settings))
    except (BadUrl, BadArchive, BadReceivers) as fault:
        fail(str(fault), 2)
    except Refusal as refusal:
        fail(hosting.no_redis(refusal))
