"""What a worker tells Prometheus of moderation."""

import asyncio
from contextlib import suppress

from prometheus_client import Gauge

from facedown.moderation.reports import OPEN
from facedown.store import indexes
from facedown.store.servers import Servers
from facedown.table.refusals import Refusal

EVERY = 15  # seconds

OPEN_REPORTS = Gauge("facedown_open_player_reports", "Reports of players that the admin has not closed.")


async def watch_open_reports(servers: Servers) -> None:
    while True:
        with suppress(Refusal):
            OPEN_REPORTS.set(await indexes.count(servers, OPEN))
        await asyncio.sleep(EVERY)
