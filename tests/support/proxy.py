"""A TCP proxy on loopback that loses things when told to."""

import asyncio
from contextlib import asynccontextmanager, contextmanager, suppress

from tests.support.redis_servers import LOOPBACK


class Proxy:
    def __init__(self, target):
        self.target = target  # a port
        self.socket_target = None  # another, for connections that begin with an HTTP GET
        self.swallowed = self.held = 0  # bytes
        self._links, self._deaf = set(), set()
        self._partitions = []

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

    @contextmanager
    def partitioned(self, *directions, source=None):
        """Holds up "requests", "replies" or both, on all connections or on those from one address.

        As with TCP, what was sent meanwhile arrives when the partition ends.
        """
        self._partitions.append(partition := (directions, source, ended := asyncio.Event()))
        try:
            yield
        finally:
            self._partitions.remove(partition)
            ended.set()

    def cut(self):
        for writer in list(self._links):
            writer.transport.abort()

    async def _serve(self, requests, client):
        self._links.add(client)
        source = client.get_extra_info("peername")[0]
        with suppress(OSError, asyncio.CancelledError):
            first = await requests.read(3) if self.socket_target else b""
            target = self.socket_target if first == b"GET" else self.target
            replies, server = await asyncio.open_connection(LOOPBACK, target)
            server.write(first)
            await asyncio.gather(
                self._pump(requests, server, "requests", source),
                self._pump(replies, client, "replies", source),
            )
        self._links.discard(client)
        client.close()

    async def _pump(self, reader, writer, direction, source):
        with suppress(OSError):
            while data := await reader.read(65536):
                for directions, only, ended in list(self._partitions):
                    if direction in directions and only in (None, source):
                        self.held += len(data)
                        await ended.wait()
                if writer in self._deaf:
                    self.swallowed += len(data)
                elif not writer.is_closing():
                    writer.write(data)
                    await writer.drain()
        writer.close()
