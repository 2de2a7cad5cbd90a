"""Auditing a table's record, and holding it to what one seat was shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grpc import StatusCode

from facedown.audit.checks import Audit
from facedown.client.errors import Refused, history_lost, unfair
from facedown.client.tickets import Ticket
from facedown.records.json_lines import Unreadable
from facedown.records.record import Record
from facedown.table.events import Entry
from facedown.table.fold import Change
from facedown.table.refusals import Refusal
from facedown.table.state import Table
from facedown.v1.audit_service_pb2 import Verdict


@dataclass(frozen=True)
class Shown:
    """A witness for the audit. It raises the client's own errors, which end the audit at once."""

    hashes: Sequence[bytes]  # of each update, from the first
    seat_keys: Mapping[int, Sequence[bytes]]  # by seq

    def before(self, table: Table, entry: Entry) -> None:
        pass

    def after(self, table: Table, change: Change) -> None:
        if table.seq <= len(self.hashes) and table.hash != self.hashes[table.seq - 1]:
            raise history_lost(table.seq)
        for seat, key in zip(table.seating.seats, self.seat_keys.get(table.seq, ()), strict=False):
            if (player := table.seating.players.get(seat)) and player.public_key != key:
                raise unfair(
                    "SEAT_KEY_CHANGED", f"The record has another key for {seat} than the table showed."
                )


def audit_record(text: str, ticket: Ticket, shown: Shown) -> Verdict:
    """The verdict of a record that passes. Raises Unfair or HistoryLost; Refused if it cannot be read."""
    try:
        verdict = Audit(ticket.table_id, [shown], [ticket.host_key.hex()]).run(Record(text))
    except Unreadable as fault:
        raise Refused(StatusCode.FAILED_PRECONDITION, "UNREADABLE_RECORD", str(fault)) from None
    except Refusal as refusal:
        raise Refused(StatusCode.FAILED_PRECONDITION, refusal.reason, refusal.message) from None
    if verdict.status != "passed":
        raise unfair("RECORD_FAILED", f"The table's record does not pass its audit. {verdict.summary}")
    if verdict.events < len(shown.hashes):
        raise history_lost(verdict.events + 1)
    return verdict.message()
