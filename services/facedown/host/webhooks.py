"""What the jobs run for webhooks: a collector and a sender for each receiver, apart from Celery."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from facedown.club.results.stream import Results
from facedown.engine.games import GAMES
from facedown.jobs.chores import every
from facedown.store.servers import Servers
from facedown.table.refusals import Refusal
from facedown.webhooks.collector import Collector
from facedown.webhooks.messages import id_for
from facedown.webhooks.outbox import Outbox
from facedown.webhooks.receivers import Receiver
from facedown.webhooks.result_source import ResultSource
from facedown.webhooks.sender import Sender
from facedown.webhooks.sources import index_sources

COLLECT_EVERY = 2  # seconds


class Webhooks:
    def __init__(self, servers: Servers, receivers: Mapping[str, Receiver]) -> None:
        self._collectors, self._senders = list[Collector](), list[Sender]()
        for name, receiver in receivers.items():
            outbox = Outbox(servers, id_for(name))
            sources = [*index_sources(servers), *(ResultSource(Results(servers), game) for game in GAMES)]
            self._collectors.append(Collector(outbox, name, receiver, sources))
            self._senders.append(Sender(outbox, name, receiver))

    async def announce(self) -> None:
        """Call before the first audit, so that a new receiver is told of its result."""
        with suppress(Refusal):  # a full Redis needs the jobs to start; the collectors try again
            for collector in self._collectors:
                await collector.announce()

    async def run(self) -> None:
        await asyncio.gather(
            *(every(COLLECT_EVERY, collector.catch_up) for collector in self._collectors),
            *(every(COLLECT_EVERY, sender.run) for sender in self._senders),
        )
