"""Each worker says which archive it can read, so that no log is dropped which a worker could not serve."""

import asyncio
from contextlib import suppress

import structlog

from facedown.archive.files import Archive
from facedown.store.names import HOST, key
from facedown.store.servers import Servers
from facedown.table.refusals import Refusal

READERS = key(HOST, "readers")  # the id of each archive that a worker reads, scored by when it last said so
NO_ARCHIVE = "none"
ANNOUNCE_EVERY = 5  # seconds
ANNOUNCEMENT_LASTS = 30_000  # ms

logger = structlog.get_logger()


async def keep_announcing(servers: Servers, archive: Archive | None) -> None:
    while True:
        with suppress(Refusal):
            await _announce(servers, archive)
        await asyncio.sleep(ANNOUNCE_EVERY)


async def archives_in_use(servers: Servers) -> set[str]:
    """The ids of the archives that the running workers read. Empty if no worker runs."""
    lately = servers.node(HOST).clock.now() - ANNOUNCEMENT_LASTS
    [found] = await servers.run(HOST, ("ZRANGEBYSCORE", READERS, lately, "+inf"), confirm=False)
    return {identity.decode() for identity in found}


async def _announce(servers: Servers, archive: Archive | None) -> None:
    identity = NO_ARCHIVE
    try:
        if archive:
            identity = await asyncio.wait_for(archive.identity(), ANNOUNCE_EVERY)
    except (Refusal, TimeoutError) as fault:
        logger.warning("the archive cannot be read", why=str(fault) or "It does not answer.")
    await servers.run(HOST, ("ZADD", READERS, servers.node(HOST).clock.now(), identity), confirm=False)
