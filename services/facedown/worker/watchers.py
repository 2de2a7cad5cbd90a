"""The receiving ends of a table's updates."""

from collections.abc import Callable

from facedown.engine import Seat
from facedown.table.refusals import Refusal
from facedown.wire.encoding import field_header, varint
from facedown.worker.credentials import Caller
from facedown.worker.outboxes import Outbox

# As in WatchResponse and PlayUpdate, and in the PlayResponse around that.
UPDATE, SUBSCRIPTION, BEHIND, UPDATES = 1, b"\x10", b"\x18\x01", 1


class Watcher:
    """One viewer of one table, on a Watch stream or as a `subscription` of a Play stream."""

    __slots__ = ("_after", "_before", "_on_end", "caller", "leave", "outbox", "seat", "subscription")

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
        self._before, self._after = self._frame(behind=False)
        outbox.watchers.add(self)

    def send(self, update: bytes, behind: bool = False) -> None:
        before, after = self._frame(behind) if behind else (self._before, self._after)
        self.outbox.put(before(len(update)) + update + after)

    def detach(self) -> None:
        self.outbox.watchers.discard(self)
        self.leave()

    def end(self, refusal: Refusal | None = None) -> None:
        if self in self.outbox.watchers:
            self.detach()
            self._on_end(self, refusal)

    def _frame(self, behind: bool) -> tuple[Callable[[int], bytes], bytes]:
        after = BEHIND if behind else b""
        if self.subscription is None:
            return field_header(UPDATE), after
        after += SUBSCRIPTION + varint(self.subscription)
        return field_header(UPDATES, UPDATE, spare=len(after)), after
