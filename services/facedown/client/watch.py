"""A table's updates, each once and in order, whatever happens to the stream."""

import time
from collections.abc import AsyncGenerator
from contextlib import aclosing

from google.protobuf.timestamp_pb2 import Timestamp

from facedown.client.connection import Connection
from facedown.client.errors import history_lost
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.table_pb2 import Table, Update


class AsyncWatch:
    """Iterate over it, until the table ends. A second loop goes on where the first one stopped."""

    def __init__(
        self, connection: Connection, table_id: str, token: str, after_seq: int | None, after_hash: bytes
    ) -> None:
        self.table = Table(id=table_id)  # as of the latest update that had one
        self.latest = Update()
        self.behind = True  # the log has later updates than `latest`
        self.token = token  # a later loop uses whatever is set here
        self._connection = connection
        self._request = pb.WatchRequest(table_id=table_id, after_seq=after_seq, after_hash=after_hash)
        self._clock_offset: float | None = None

    def seconds_until(self, deadline: Timestamp) -> float:
        """By the host's clock, as estimated from its updates and heartbeats."""
        now = time.time() if self._clock_offset is None else time.monotonic() + self._clock_offset
        return max(0.0, deadline.ToMilliseconds() / 1000 - now)

    def __aiter__(self) -> AsyncGenerator[Update]:
        return self.updates()

    async def updates(self) -> AsyncGenerator[Update]:
        if self.latest.over:
            return
        stream = self._connection.stream(lambda: self._request, pb.WatchResponse, self.token)
        async with aclosing(stream):
            async for response in stream:
                if response.HasField("heartbeat"):
                    self._note_host_time(response.heartbeat.time)
                elif response.HasField("update"):
                    self._accept(response.update, response.behind)
                    yield response.update
                    if response.update.over:
                        return

    def _accept(self, update: Update, behind: bool) -> None:
        request = self._request
        if request.HasField("after_seq") and update.seq != request.after_seq + 1:
            raise history_lost(request.after_seq)
        request.after_seq, request.after_hash = update.seq, update.hash
        if not self.behind and not behind:
            self._note_host_time(update.time)
        self.latest, self.behind = update, behind
        if update.HasField("table"):
            self.table = update.table

    def _note_host_time(self, host_time: Timestamp) -> None:
        """Network delay only makes the host's clock seem earlier, so the largest offset is the best."""
        offset = host_time.ToMilliseconds() / 1000 - time.monotonic()
        self._clock_offset = offset if self._clock_offset is None else max(offset, self._clock_offset)
