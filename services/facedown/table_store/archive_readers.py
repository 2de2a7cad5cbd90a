"""Each worker says which archive it can read, so that no log is dropped which a worker could not serve."""

import asyncio
from contextlib import suppress

from facedown.archive.files import Archive
from facedown.store.functions import even_if_full
from facedown.store.names import HOST, key
from facedown.store.servers import Servers
from facedown.table.refusals import Refusal

READERS = key(HOST, "readers")  # the id of each archive that a worker reads, scored by when it last said so
NO_ARCHIVE = "none"
ANNOUNCE_EVERY = 5  # seconds
ANNOUNCEMENT_LASTS = 30_000  # ms


class Announcer:
    def __init__(self, servers: Servers, archive: Archive | None) -> None:
        self._servers, self._archive = servers, archive
        self.fault = ""  # why the archive could not be read at the last try

    async def run(self) -> None:
        while True:
            with suppress(Refusal):
                await self._announce()
            await asyncio.sleep(ANNOUNCE_EVERY)

    async def _announce(self) -> None:
        try:
            identity = await self._archive.identity() if self._archive else NO_ARCHIVE
            self.fault = ""
        except Refusal as refusal:
            identity, self.fault = NO_ARCHIVE, refusal.message
        now = self._servers.node(HOST).clock.now()
        await self._servers.run(HOST, even_if_full("ZADD", READERS, now, identity), confirm=False)


async def archives_in_use(servers: Servers) -> set[str]:
    """The ids of the archives that the running workers read. Empty if no worker runs."""
    lately = servers.node(HOST).clock.now() - ANNOUNCEMENT_LASTS
    [found] = await servers.run(HOST, ("ZRANGEBYSCORE", READERS, lately, "+inf"), confirm=False)
    return {identity.decode() for identity in found}
