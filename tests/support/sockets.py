"""Play over a WebSocket, with a library that the host does not use."""

import asyncio
from contextlib import suppress

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from facedown.client import Timing
from facedown.client.connection import Connection
from facedown.v1 import table_service_pb2 as pb

PATH = "/facedown.v1.TableService/Play"


def play_socket(address, table_id="", scheme="ws", path=PATH, **how):
    """Await it, or use it in `async with`."""
    subprotocols = ["facedown.v1", f"facedown-table.{table_id}"] if table_id else None
    defaults = {"subprotocols": subprotocols, "proxy": None, "max_size": None, "open_timeout": 60}
    return connect(f"{scheme}://{address}{path}", **defaults | how)


async def ask(socket, **fields):
    await socket.send(pb.PlayRequest(**fields).SerializeToString())


async def hear(socket, field):
    """That field of the next response that has it."""
    while not (items := getattr(pb.PlayResponse.FromString(await socket.recv()), field)):
        pass
    return items


class SocketConnection(Connection):
    """Has `AsyncPlayStream` use WebSockets, as docs/api.md tells any client to."""

    def __init__(self, addresses):
        super().__init__(addresses, False, None, Timing())

    async def two_way(self, _, batches, response, table_id):
        while True:
            with suppress(OSError, WebSocketException):
                waits = {"open_timeout": self.timing.deadline, "close_timeout": 0}
                pinging = {"ping_interval": 2, "ping_timeout": 3}
                async with play_socket(self.address, table_id, **waits, **pinging) as socket:
                    sending = asyncio.create_task(_send_all(socket, batches()))
                    try:
                        async for message in socket:
                            yield response.FromString(message)
                    finally:
                        sending.cancel()
            self.fail_over(self.address)
            await asyncio.sleep(0.1)


async def _send_all(socket, messages):
    with suppress(WebSocketException):
        async for message in messages:
            await socket.send(message)
