"""Fills one receiver's outbox from the sources."""

import asyncio
from collections.abc import Sequence

from facedown.webhooks.outbox import Outbox
from facedown.webhooks.receivers import Receiver
from facedown.webhooks.sources import Source

MOST_WAITING = 10_000  # messages, at which the cursors stand still until the receiver has taken some
SAYS_SERVED = 15_000  # ms between notes that the jobs serve a receiver


class Collector:
    def __init__(self, outbox: Outbox, name: str, receiver: Receiver, sources: Sequence[Source]) -> None:
        self._outbox, self._name, self._receiver, self._sources = outbox, name, receiver, sources

    async def announce(self) -> None:
        await self._outbox.serve(self._name, self._receiver.origin, self._receiver.events)

    async def catch_up(self) -> None:
        """A source that fails holds no other up. Its error is raised at the end."""
        while True:
            state = await self._outbox.state()
            if state is None or state.served < self._outbox.now() - SAYS_SERVED:
                await self.announce()
            if state is None or (await self._outbox.counts()).waiting >= MOST_WAITING:
                return
            turns = (source.turn(self._outbox, state) for source in self._sources)
            outcomes = await asyncio.gather(*turns, return_exceptions=True)
            if True not in outcomes:
                break
        for outcome in outcomes:
            if isinstance(outcome, BaseException):
                raise outcome
