"""The metric of open disputes."""

import asyncio
from contextlib import suppress

from prometheus_client import Gauge

from facedown.disputes.store import Disputes
from facedown.store.servers import Servers
from facedown.table.refusals import Refusal
from facedown.worker.monitoring import BACKLOG_SECONDS

OPEN_DISPUTES = Gauge("facedown_open_disputes", "Disputes that have no ruling, on all workers.")


async def watch_open_disputes(servers: Servers) -> None:
    while True:
        with suppress(Refusal):
            OPEN_DISPUTES.set(await Disputes(servers).count_open())
        await asyncio.sleep(BACKLOG_SECONDS)
