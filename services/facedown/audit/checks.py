"""The audit: the fold that a worker does, with the signatures and any witnesses checked as well."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Protocol

from facedown.audit.remarks import Remarks
from facedown.audit.verdicts import HandSpan, Status, Verdict, counted
from facedown.table import fairness, fold
from facedown.table.closing import WHY_CLOSED
from facedown.table.events import Entry, Moved
from facedown.table.fold import Change
from facedown.table.keys import is_valid, verifies
from facedown.table.moving import is_signed_by_seat
from facedown.table.refusals import BrokenLog, Refusal
from facedown.table.state import Table


class Witness(Protocol):
    """Evidence from outside the record. Each method raises BrokenLog where the record contradicts it."""

    def before(self, table: Table, entry: Entry) -> None:
        """The table is about to fold this entry, which is not yet known to be sound."""

    def after(self, table: Table, change: Change) -> None:
        """The table has folded a sound event."""


class Audit:
    """Audits one record, once. It raises the Refusal NEWER_LOG or GAME_NOT_INSTALLED if it cannot judge."""

    def __init__(self, table_id: str, witnesses: Sequence[Witness] = (), keys: Sequence[str] = ()) -> None:
        """If `keys` are given, the record must be signed by one of them."""
        self.table_id = table_id
        self.hands: list[HandSpan] = []
        self.fault: BrokenLog | None = None
        self._table: Table | None = None
        self._witnesses, self._keys = witnesses, keys
        self._remarks = Remarks()
        self._seq, self._hash = 0, fairness.GENESIS

    @property
    def table(self) -> Table:
        """After the event that `walk` has just given. Not to be used after a fault."""
        assert self._table is not None
        return self._table

    def walk(self, entries: Iterable[Entry]) -> Iterator[Change]:
        """Each sound event, up to the first that is not."""
        try:
            for entry in entries:
                yield self._read(entry)
        except BrokenLog as fault:
            self.fault = fault

    def run(self, entries: Iterable[Entry]) -> Verdict:
        for _ in self.walk(entries):
            pass
        return self.verdict()

    def verdict(self) -> Verdict:
        """Of the events walked so far."""
        failed_seq = self.fault.seq if self.fault else None
        outcome = self._table.outcome if self._table and not self.fault else None
        return Verdict(
            *self._finding(), failed_seq, self._seq, self._hash, self.hands, self._remarks.all(), outcome
        )

    def _finding(self) -> tuple[Status, str]:
        table = self._table
        if self.fault:
            return "failed", f"Event {self.fault.seq} fails. {self.fault.why}"
        if table is None:
            return "unfinished", "Event 1 is missing: the record has no events."
        if not table.over:
            return "unfinished", (
                f"Sound up to event {table.seq}, but the game has not ended there: "
                "it is still in play, or the record was cut off."
            )
        sound = f"{counted(table.seq, 'event')} in {counted(len(self.hands), 'hand')}"
        game = f"{table.game_type.title}, {table.created.seats} seats"
        end = f"closed: {WHY_CLOSED[table.close_reason]}" if table.close_reason else "played to its end"
        return "passed", f"{game}, {end}. Every check holds for {sound}."

    def _read(self, entry: Entry) -> Change:
        table = self._table = self._table or self._open(entry)
        for witness in self._witnesses:
            witness.before(table, entry)
        change = fold.read(table, entry)
        if change.needs_signature and not entry.signature:
            raise BrokenLog(entry.seq, "It ends a hand or the table, but the host has not signed it.")
        if entry.signature and not is_signed(table.created.host_key, table.id, entry):
            raise BrokenLog(entry.seq, "Its signature is not the host's.")
        action, seat = change.event.action, change.event.seat or ""
        if isinstance(action, Moved) and action.signature and not is_signed_by_seat(table, seat, action):
            raise BrokenLog(entry.seq, f"Its move is not signed by the key of {seat}.")
        for witness in self._witnesses:
            witness.after(table, change)
        self._remarks.note(table, change)
        self._seq, self._hash = entry.seq, entry.hash
        if self.hands:
            self.hands[-1].last_seq = entry.seq
        if table.game and table.game.hand > len(self.hands):
            self.hands.append(HandSpan(table.game.hand, entry.seq, entry.seq))
        return change

    def _open(self, first: Entry) -> Table:
        if first.seq != 1:
            raise BrokenLog(1, f"It is missing: event {first.seq} stands in its place.")
        try:
            table = fold.table_of(first)
        except Refusal:
            if _is_chained(first):
                raise
            raise BrokenLog(1, "Its hash does not follow from its bytes.") from None
        if table.id != self.table_id:
            raise BrokenLog(1, "It creates another table than the one that the record names.")
        if not is_valid(bytes.fromhex(table.created.host_key)):
            raise BrokenLog(1, "Its host key is of small order or not canonical, so it proves nothing.")
        if self._keys and table.created.host_key not in self._keys:
            raise BrokenLog(1, f"It names the host key {table.created.host_key}, not the one expected.")
        return table


def is_signed(host_key: str, table_id: str, head: Entry) -> bool:
    statement = fairness.head_statement(table_id, head.seq, head.hash)
    return verifies(bytes.fromhex(host_key), statement, head.signature)


def _is_chained(first: Entry) -> bool:
    """Tells a first event of a newer version from one that was edited to look so."""
    with suppress(ValueError, TypeError, KeyError):
        secret = bytes.fromhex(json.loads(first.data)["action"]["secret"])
        return fairness.link(secret, fairness.GENESIS, first.data) == first.hash
    return False
