"""A TCP proxy on loopback that loses things when told to."""

import asyncio
from contextlib import asynccontextmanager, suppress

from tests.support.redis_servers import LOOPBACK


class Proxy:
    def __init__(self, target):
        self.target = target  # a port
        self.swallowed = 0  # bytes
        self._links, self._deaf = set(), set()

    @classmethod
    @asynccontextmanager
    async def to(cls, target):
        proxy = cls(target)
        server = await asyncio.start_server(proxy._serve, LOOPBACK, 0)
        proxy.port = server.sockets[0].getsockname()[1]
        try:
            yield proxy
        finally:
            server.close()
            proxy.cut()

    def drop_replies(self):
        """On the connections that are open now, requests still arrive but nothing comes back."""
        self._deaf = set(self._links)

    def cut(self):
        for writer in list(self._links):
            writer.transport.abort()

    async def _serve(self, requests, client):
        self._links.add(client)
        with suppress(OSError, asyncio.CancelledError):
            replies, server = await asyncio.open_connection(LOOPBACK, self.target)
            await asyncio.gather(self._pump(requests, server), self._pump(replies, client))
        self._links.discard(client)
        client.close()

    async def _pump(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                if writer in self._deaf:
                    self.swallowed += len(data)
                elif not writer.is_closing():
                    writer.write(data)
                    await writer.drain()
        writer.close()
