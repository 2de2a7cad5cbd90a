"""Disputes, rulings and reports as lines. They quote what people wrote: print them with `print_lines`."""

from collections.abc import Iterator
from itertools import groupby

from google.protobuf.timestamp_pb2 import Timestamp

from facedown.audit.story import moment, secret_text
from facedown.cli.marked_lines import MarkedLine, event_lines
from facedown.terminal.quoted import mark_of
from facedown.v1 import audit_service_pb2 as pb


def row(dispute: pb.Dispute) -> MarkedLine:
    state = "reported" if dispute.reported else "waiting "
    filed = _time(dispute.create_time)[:19]
    outcome = _outcome(dispute.ruling) if dispute.HasField("ruling") else "open"
    who = f"{dispute.names[dispute.seat]} at {dispute.game_title}: " if dispute.game else ""
    hand = f"{dispute.seat} hand {dispute.hand}"
    return MarkedLine(
        f"{dispute.id}  {filed}  {state}  {hand}  {dispute.note}  [{who}{outcome}]", _mark(dispute)
    )


def dispute_lines(dispute: pb.Dispute) -> Iterator[str | MarkedLine]:
    game = f"{dispute.game_title} at " if dispute.game else ""
    where = f"hand {dispute.hand} of {game}table {dispute.table_id}"
    filer = _person(dispute, dispute.seat)
    yield MarkedLine(f"{filer} disputes {where}: {dispute.note or '(no note)'}", _mark(dispute))
    yield f"Filed {_time(dispute.create_time)} UTC as {dispute.id}."
    if dispute.by_replaced_token:
        yield "It was filed with a token that the table's owner had replaced."
    if dispute.names:
        yield MarkedLine(
            f"At the table: {', '.join(_person(dispute, seat) for seat in sorted(dispute.names))}.", "·"
        )
    yield _ruling("Ruling", dispute.ruling) if dispute.HasField("ruling") else "Open: there is no ruling yet."
    yield from (_ruling("  Superseded ruling", each) for each in reversed(dispute.earlier_rulings))


def report_lines(answer: pb.GetDisputeResponse, without_cards: bool) -> Iterator[str | MarkedLine]:
    if not answer.HasField("report"):
        yield "The report is not written yet. It takes seconds while 'facedown jobs' runs."
        return
    report, verdict = answer.report, answer.report.verdict
    status = pb.VerdictStatus.Name(verdict.status).removeprefix("VERDICT_STATUS_").lower()
    yield f"Audit at {_time(report.create_time)}: {status}. {verdict.summary}"
    yield from (f"  Remark at event {remark.seq}: {remark.text}" for remark in verdict.remarks)
    yield ""
    if without_cards:
        yield "Without cards: this is only what a spectator was shown."
    elif report.all_cards:
        yield "All cards are up."
    else:
        yield "Until the table ends, this is only what you were shown."
    for (seq, at), lines in groupby(report.story, lambda line: (line.seq, line.time.ToMilliseconds())):
        yield from event_lines(seq, at, [_story_line(each) for each in lines])
    if report.hand_in_play:
        yield "The hand was still in play at that point."
    if report.ledger:
        yield from ("", "Ledger:")
        yield from (MarkedLine(line, margin="  ") for line in report.named_ledger or report.ledger)
    filer = _person(answer.dispute, answer.dispute.seat)
    yield from ("", f"Refused moves of {filer}:" + " none." * (not report.refused_moves))
    for move in report.refused_moves:
        sent = "a move" if without_cards else f"'{move.move}'"
        when = f"{_time(move.time)}, after event {move.seq}"
        yield MarkedLine(f"{when}: {sent}{_lateness(move)}", _mark(answer.dispute), "  ")
        yield MarkedLine(move.reason + f": {move.message}" * bool(move.message), margin="    ")


def _story_line(line: pb.ReportLine) -> MarkedLine:
    """Any of them may hold a name. A host of version 1.0 sends no named text."""
    mark = mark_of(line.quoted_seat, line.kind) if line.quoted_seat else ""
    return MarkedLine(secret_text(line.named_text or line.text, line.audience), mark)


def _mark(dispute: pb.Dispute) -> str:
    return mark_of(dispute.seat, "chat")


def _person(dispute: pb.Dispute, seat: str) -> str:
    return f"{dispute.names[seat]} ({seat})" if seat in dispute.names else seat


def _outcome(ruling: pb.Ruling) -> str:
    return ("upheld" if ruling.upheld else "dismissed") + ", result void" * ruling.void_result


def _ruling(label: str, ruling: pb.Ruling) -> str:
    return f"{label} of {_time(ruling.create_time)[:19]} UTC: {_outcome(ruling)}. {ruling.note}".rstrip()


def _lateness(move: pb.RefusedMove) -> str:
    if not move.HasField("deadline"):
        return ""
    late = move.time.ToMilliseconds() - move.deadline.ToMilliseconds()
    return f", {abs(late) / 1000:.3f} s {'after' if late >= 0 else 'before'} its deadline"


def _time(time: Timestamp) -> str:
    return moment(time.ToMilliseconds())
