"""The watchers of one table, and how far they have been told."""

from collections.abc import Callable
from operator import methodcaller

from facedown.table.access import ENDS_A_TOKEN
from facedown.table.fold import Change
from facedown.table.refusals import Refusal
from facedown.table.state import Table
from facedown.wire.updates import Updates
from facedown.wire.views import Views
from facedown.worker.outboxes import too_slow
from facedown.worker.scheduler import Scheduler
from facedown.worker.tasks import Tasks
from facedown.worker.watchers import Watcher

FEW = 4  # spectators, who are shown an event with the seats
MOST_OWED = 500  # updates that a crowd may fall behind
SEND_COST = 0.00007  # seconds that a stream takes to write one update


def history_lost() -> Refusal:
    return Refusal("HISTORY_LOST", "The log no longer holds the last update that you saw. Watch afresh.")


class Audience:
    """Each event is shown once, however often the table is folded again.

    Seats are shown it at once. A crowd of spectators is shown it in slices, in the same order.
    """

    def __init__(self, scheduler: Scheduler, tasks: Tasks) -> None:
        self.watchers: set[Watcher] = set()
        self._seated: set[Watcher] = set()
        self._spectators: set[Watcher] = set()
        self._scheduler, self._tasks = scheduler, tasks
        self._owed: list[tuple[Callable[[Watcher], None], tuple[Watcher, ...]]] = []  # to spectators
        self._seq, self._hash = 0, b""
        self._views: Views | None = None

    def add(self, watcher: Watcher, table: Table) -> None:
        """The watcher has had all updates up to the table's present."""
        self._seq, self._hash = table.seq, table.hash
        self._views = self._views or Views(table.created.game)
        self.watchers.add(watcher)
        (self._seated if watcher.seat else self._spectators).add(watcher)

    def remove(self, watcher: Watcher) -> None:
        for watchers in self.watchers, self._seated, self._spectators:
            watchers.discard(watcher)

    def show(self, table: Table, change: Change) -> None:
        """Call for every durable event that is folded, in order."""
        if not self.watchers or table.seq < self._seq:
            return None
        if table.seq == self._seq:
            return self.check(table)
        self._seq, self._hash = table.seq, table.hash
        updates = Updates(table, change.happenings, self._views)
        tokens_changed = change.event.action.type in ENDS_A_TOKEN
        for watcher in list(self._seated):
            watcher.send(updates.bytes_for(watcher.seat))
            if tokens_changed and watcher.seat and not watcher.caller.holds(table, watcher.seat):
                watcher.end(Refusal("WRONG_TOKEN", f"Your token no longer holds {watcher.seat}."))
        if self._spectators:
            self._for_spectators(methodcaller("send", updates.bytes_for(None)))
        if self._spectators and change.event.action.type == "banned":
            self._end_lost_owners(table)
        if table.over:
            self.dismiss()
        return None

    def check(self, table: Table | None) -> None:
        """Call with the table at the head of its log: a failover may have taken back what was shown."""
        if self.watchers and (table is None or table.hash != self._hash):
            self.dismiss(history_lost())

    def dismiss(self, refusal: Refusal | None = None) -> None:
        for watcher in list(self._seated):
            watcher.end(refusal)
        if self._spectators:
            self._for_spectators(methodcaller("end", refusal))
            self._spectators.clear()

    def _end_lost_owners(self, table: Table) -> None:
        for watcher in [each for each in self._spectators if each.caller.token_hash]:
            try:
                watcher.caller.roles(table)
            except Refusal as refusal:
                watcher.end(refusal)

    def _for_spectators(self, act: Callable[[Watcher], None]) -> None:
        if not self._owed and len(self._spectators) <= FEW:
            for watcher in list(self._spectators):
                act(watcher)
            return
        if not self._owed:
            self._tasks.spawn(self._serve_spectators())
        self._owed.append((act, tuple(self._spectators)))
        if len(self._owed) > MOST_OWED and self._spectators:
            behind = self.watchers - self._seated
            self._owed[1:] = [(methodcaller("end", too_slow()), tuple(behind))]
            self._spectators.clear()

    async def _serve_spectators(self) -> None:
        while self._owed:
            act, spectators = self._owed[0]
            for watcher in spectators:
                await self._scheduler.pace(f"spectators {id(self)}", SEND_COST)
                if watcher in self.watchers:
                    act(watcher)
            del self._owed[0]
