"""The watchers of one table, and how far they have been told."""

from facedown.table.access import ENDS_A_TOKEN
from facedown.table.fold import Change
from facedown.table.refusals import Refusal
from facedown.table.state import Table
from facedown.wire.updates import Updates
from facedown.wire.views import Views
from facedown.worker.watchers import Watcher


def history_lost() -> Refusal:
    return Refusal("HISTORY_LOST", "The log no longer holds the last update that you saw. Watch afresh.")


class Audience:
    """Each event is shown once, however often the table is folded again."""

    def __init__(self) -> None:
        self.watchers: set[Watcher] = set()
        self._seq, self._hash = 0, b""
        self._views: Views | None = None

    def add(self, watcher: Watcher, table: Table) -> None:
        """The watcher has had all updates up to the table's present."""
        self._seq, self._hash = table.seq, table.hash
        self._views = self._views or Views(table.created.game)
        self.watchers.add(watcher)

    def show(self, table: Table, change: Change) -> None:
        """Call for every durable event that is folded, in order."""
        if not self.watchers or table.seq < self._seq:
            return None
        if table.seq == self._seq:
            return self.check(table)
        self._seq, self._hash = table.seq, table.hash
        updates = Updates(table, change.happenings, self._views)
        tokens_changed = change.event.action.type in ENDS_A_TOKEN
        for watcher in list(self.watchers):
            watcher.send(updates.bytes_for(watcher.seat))
            if tokens_changed and watcher.seat and not watcher.caller.holds(table, watcher.seat):
                watcher.end(Refusal("WRONG_TOKEN", f"Your token no longer holds {watcher.seat}."))
        if table.over:
            self.dismiss()
        return None

    def check(self, table: Table | None) -> None:
        """Call with the table at the head of its log: a failover may have taken back what was shown."""
        if self.watchers and (table is None or table.hash != self._hash):
            self.dismiss(history_lost())

    def dismiss(self, refusal: Refusal | None = None) -> None:
        for watcher in list(self.watchers):
            watcher.end(refusal)
