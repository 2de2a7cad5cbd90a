"""A seat's disputes, with their rulings and reports, as they are shown."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from facedown.terminal.quoted import Quoted, mark_of
from facedown.terminal.text import safe_text
from facedown.v1.audit_service_pb2 import Dispute, Report


def ruling_line(dispute: Dispute) -> RenderableType:
    which = f"Your dispute of hand {dispute.hand} ({dispute.id})"
    if not dispute.HasField("ruling"):
        return Text(safe_text(f"{which} has no ruling yet."))
    ruling = dispute.ruling
    outcome = ("upheld" if ruling.upheld else "dismissed") + ", and the result is void" * ruling.void_result
    return Quoted("host »", f"{which} is {outcome}. {ruling.note}", "bold")


def report_lines(report: Report) -> Iterator[RenderableType]:
    """A host of version 1.0 sends no named text."""
    for each in report.story:
        mark = mark_of(each.quoted_seat, each.kind) if each.quoted_seat else ""
        yield Quoted(f"  · {mark}".rstrip(), each.named_text or each.text)
    lines = [
        *["The hand was still in play at that point."] * report.hand_in_play,
        *(report.named_ledger or report.ledger),
        *(f"Refused: {each.move} ({each.message})" for each in report.refused_moves),
        report.verdict.summary,
        *(remark.text for remark in report.verdict.remarks),
    ]
    yield from (Quoted("  ·", line) for line in lines)
