"""The report on a disputed hand. It is stored with all cards up, and other copies are cut from that."""

from collections.abc import Iterable

from google.protobuf.json_format import Parse

from facedown.audit.checks import Audit
from facedown.audit.story import hand_of, ledger_of, story_of
from facedown.disputes.store import Dispute
from facedown.engine import Seat
from facedown.table.events import Entry
from facedown.table_store.refused import RefusedMove
from facedown.v1 import audit_service_pb2 as pb
from facedown.wire.tables import timestamp


def write_report(
    dispute: Dispute, entries: Iterable[Entry], refused: list[RefusedMove], now: int
) -> pb.Report:
    audit, report = Audit(dispute.table_id), pb.Report(all_cards=True, create_time=timestamp(now))
    deadlines: dict[str, int | None] = {}  # of the seat's prompts in the hand, by id
    for change in audit.walk(entries):
        table = audit.table
        for line in story_of(table, change):
            if line.hand == dispute.hand and line.audience != ():  # in a report, no audience is everyone
                report.story.add(
                    seq=line.seq, time=timestamp(line.at), text=line.text, audience=line.audience
                )
        if hand_of(table, change) == dispute.hand:
            report.ledger.extend(ledger_of(change))
        if table.game and table.game.hand == dispute.hand and (asked := table.asked.get(dispute.seat)):
            deadlines[asked.prompt_id] = asked.deadline
    report.verdict.CopyFrom(audit.verdict().message())
    hand = next((each for each in audit.hands if each.number == dispute.hand), None)
    for move in refused:
        if hand is None or hand.first_seq <= move.seq <= hand.last_seq or move.prompt_id in deadlines:
            deadline = deadlines.get(move.prompt_id)
            report.refused_moves.add(
                time=timestamp(move.at),
                deadline=timestamp(deadline) if deadline else None,
                **move.model_dump(include={"seq", "move", "reason", "message"}),
            )
    return report


def read_report(stored: str) -> pb.Report:
    """One that version 1.0 wrote names nobody, so its sentences are shown as they are."""
    report = Parse(stored, pb.Report(), ignore_unknown_fields=True)
    for line in report.story:
        line.named_text = line.named_text or line.text
    report.named_ledger.extend(report.ledger[len(report.named_ledger) :])
    return report


def viewer_copy(report: pb.Report, seat: Seat | None) -> pb.Report:
    """Built up from what the disputing seat knows already or, with None, a spectator."""
    verdict = pb.Verdict()
    verdict.CopyFrom(report.verdict)
    if verdict.failed_seq:  # the reason may name a card
        verdict.summary = f"Event {verdict.failed_seq} fails. The reason is shown once the table has ended."
    return pb.Report(
        verdict=verdict,
        story=[line for line in report.story if not line.audience or seat in line.audience],
        ledger=report.ledger,
        named_ledger=report.named_ledger,
        hand_in_play=report.hand_in_play,
        refused_moves=report.refused_moves if seat else map(_without_text, report.refused_moves),
        create_time=report.create_time,
    )


def _without_text(move: pb.RefusedMove) -> pb.RefusedMove:
    """The move, and what the seat was told of it, may name its cards."""
    deadline = move.deadline if move.HasField("deadline") else None
    return pb.RefusedMove(time=move.time, seq=move.seq, reason=move.reason, deadline=deadline)
