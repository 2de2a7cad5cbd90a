"""The report on a disputed hand. It is stored with all cards up, and other copies are cut from that."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from google.protobuf.json_format import Parse

from facedown.audit.checks import Audit
from facedown.audit.story import hand_of, ledger_of, named, named_sentence, story_of
from facedown.audit.verdicts import HandSpan
from facedown.disputes.store import Dispute
from facedown.engine import Seat
from facedown.table.events import Entry
from facedown.table_store.refused import Refused
from facedown.v1 import audit_service_pb2 as pb
from facedown.wire.tables import timestamp

Deadlines: TypeAlias = dict[tuple[Seat, str], int | None]  # by seat and prompt id


def write_reports(
    table_id: str, disputes: list[Dispute], entries: Iterable[Entry], refused: Refused, now: int
) -> list[pb.Report]:
    """One for each of a table's disputes, from one replay."""
    audit, hands = Audit(table_id), {each.hand: pb.Report() for each in disputes}
    deadlines: defaultdict[int, Deadlines] = defaultdict(dict)  # by hand
    for change in audit.walk(entries):
        table = audit.table
        for line in story_of(table, change):
            if line.hand in hands and line.audience != ():  # in a report, no audience is everyone
                hands[line.hand].story.add(
                    seq=line.seq,
                    time=timestamp(line.at),
                    text=line.text,
                    named_text=named_sentence(table, line),
                    audience=line.audience,
                    kind=line.kind,
                    quoted_seat=line.quoted_seat,
                )
        if (hand := hand_of(table, change)) in hands:
            hands[hand].ledger.extend(ledger := ledger_of(table, change))
            hands[hand].named_ledger.extend(named(table, line) for line in ledger)
        if table.game and table.game.hand in hands:
            deadlines[table.game.hand] |= {
                (seat, asked.prompt_id): asked.deadline for seat, asked in table.asked.items()
            }
    verdict, spans = audit.verdict().message(), {each.number: each for each in audit.hands}
    return [
        pb.Report(
            verdict=verdict,
            all_cards=True,
            story=hands[each.hand].story,
            ledger=hands[each.hand].ledger,
            named_ledger=hands[each.hand].named_ledger,
            refused_moves=_refused_in(spans.get(each.hand), each.seat, refused, deadlines[each.hand]),
            create_time=timestamp(now),
        )
        for each in disputes
    ]


def _refused_in(
    hand: HandSpan | None, seat: Seat, refused: Refused, deadlines: Deadlines
) -> Iterator[pb.RefusedMove]:
    for move in refused.get(seat, []):
        prompt = seat, move.prompt_id
        if hand is None or hand.first_seq <= move.seq <= hand.last_seq or prompt in deadlines:
            deadline = deadlines.get(prompt)
            yield pb.RefusedMove(
                time=timestamp(move.at),
                deadline=timestamp(deadline) if deadline else None,
                **move.model_dump(include={"seq", "move", "reason", "message"}),
            )


def parse_report(stored: str) -> pb.Report:
    return Parse(stored, pb.Report(), ignore_unknown_fields=True)


def is_named(report: pb.Report) -> bool:
    """False of one that version 1.0 wrote."""
    return any(line.named_text for line in report.story)


def is_hand_in_play(report: pb.Report, hand: int) -> bool:
    return report.verdict.status == pb.VERDICT_STATUS_UNFINISHED and len(report.verdict.hands) <= hand


def read_report(stored: str, dispute: Dispute) -> pb.Report:
    """As the API gives it. In one that names nobody, the sentences to show are the plain ones."""
    report = parse_report(stored)
    report.hand_in_play = is_hand_in_play(report, dispute.hand)
    if not is_named(report):
        report.named_ledger[:] = report.ledger
        for line in report.story:
            line.named_text = line.text
    return report


def viewer_copy(report: pb.Report, seat: Seat | None) -> pb.Report:
    """Built up from what the disputing seat knows already or, with None, a spectator."""
    verdict = pb.Verdict()
    verdict.CopyFrom(report.verdict)
    if verdict.failed_seq:  # the reason may name a card
        when = "once the table has ended" if seat else "only with the cards"
        verdict.summary = f"Event {verdict.failed_seq} fails. The reason is shown {when}."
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
