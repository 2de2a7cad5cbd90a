"""After the game: what has been checked and what has not, and the audit of the record."""

from collections.abc import Iterator

from facedown.client import AsyncSeat
from facedown.v1.audit_service_pb2 import Verdict


def check_lines(seat: AsyncSeat) -> Iterator[str]:
    *others, last = (each.replace("own", "your") for each in seat.checked)
    yield f"Checked and sound: {', '.join(others)} and {last}."
    if "own entropy" not in seat.checked:
        why = "yours was left out" if seat.ticket.entropy else "this device did not take the seat"
        yield f"Not checked: that the deal has entropy of yours, since {why}."
    if "first deal" not in seat.checked:
        yield "Not checked: the first deal, since this program does not know the table's rules."


def verdict_lines(verdict: Verdict) -> Iterator[str]:
    yield f"The record passes its audit here. {verdict.summary}"
    yield from (f"  Remark at event {remark.seq}: {remark.text}" for remark in verdict.remarks)
