"""What a worker tells Prometheus of webhooks."""

import asyncio
from contextlib import suppress

from prometheus_client import Gauge

from facedown.store.servers import Servers
from facedown.table.refusals import Refusal
from facedown.webhooks.outbox import all_outboxes

EVERY = 15  # seconds

BACKLOG = Gauge("facedown_webhook_backlog", "Messages that are yet to be sent, or sent again.")
FAILURES = Gauge("facedown_webhook_failures", "Messages that have failed, and are not delivered.")


async def watch_webhooks(servers: Servers) -> None:
    while True:
        with suppress(Refusal):
            counts = [await outbox.counts() for outbox in await all_outboxes(servers)]
            BACKLOG.set(sum(each.waiting for each in counts))
            FAILURES.set(sum(each.failed for each in counts))
        await asyncio.sleep(EVERY)
