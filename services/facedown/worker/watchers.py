"""The receiving ends of a table's updates."""

from collections.abc import Callable

from facedown.engine import Seat
from facedown.table.refusals import Refusal
from facedown.wire.encoding import heading, varint
from facedown.worker.credentials import Caller
from facedown.worker.outboxes import Outbox

UPDATE, SUBSCRIPTION, BEHIND = heading(1), b"\x10", b"\x18\x01"  # as in WatchResponse and PlayUpdate


class Watcher:
    """One viewer of one table, on a Watch stream or as a `subscription` of a Play stream."""

    def __init__(
        self,
        outbox: Outbox,
        caller: Caller,
        on_end: Callable[["Watcher", Refusal | None], None],
        subscription: int | None = None,
    ) -> None:
        self.outbox = outbox
        self.caller = caller
        self.subscription = subscription
        self.seat: Seat | None = None
        self.leave: Callable[[], object] = lambda: None  # stops whatever feeds it at present
        self._on_end = on_end
        self._label = b"" if subscription is None else SUBSCRIPTION + varint(subscription)
        outbox.watchers.add(self)

    def send(self, update: bytes, behind: bool = False) -> None:
        frame = b"".join((UPDATE(len(update)), update, BEHIND if behind else b"", self._label))
        self.outbox.put(UPDATE(len(frame)) + frame if self._label else frame)

    def detach(self) -> None:
        self.outbox.watchers.discard(self)
        self.leave()

    def end(self, refusal: Refusal | None = None) -> None:
        if self in self.outbox.watchers:
            self.detach()
            self._on_end(self, refusal)
