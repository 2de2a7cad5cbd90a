"""`facedown replay` for a record."""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from google.protobuf.json_format import MessageToDict

from facedown.audit.checks import Audit
from facedown.audit.positions import position_lines, prompt_lines
from facedown.audit.scenarios import scenario_of
from facedown.audit.story import Sentence, hand_of, ledger_of, moment, secret_text, story_of
from facedown.audit.verdicts import Verdict, counted
from facedown.cli.marked_lines import MarkedLine, event_lines, print_lines
from facedown.cli.output import fail
from facedown.engine import Seat
from facedown.engine.choices import shown
from facedown.records.record import Record
from facedown.table.events import Moved
from facedown.table.fold import Change
from facedown.table.state import Table
from facedown.terminal.quoted import mark_of
from facedown.wire.steps import ALL_CARDS, step_of


@dataclass(frozen=True)
class EventRange:
    """The events to show, from `first` to `last`."""

    hand: int | None
    first: int
    last: int


def replay_record(
    record: Record, hand: int | None, at: int | None, viewer: str | None, as_json: bool, as_scenario: bool
) -> None:
    """Shows the sound events, and then exits with 1 if one after them fails."""
    audit = Audit(record.table_id)
    verdict = audit.run(record)
    if not verdict.events:
        fail(verdict.summary)
    seats, seat = audit.table.seating.seats, None if viewer is None else viewer.strip().lower()
    if seat is not None and seat not in seats:
        fail(f"--as takes a seat from p1 to {seats[-1]}, not {shown(seat)}.", 2)
    chosen = _event_range(verdict, hand, at)
    if as_scenario:
        if chosen.hand is None and len(verdict.hands) != 1:
            fail(f"A scenario is one hand, and the record has {len(verdict.hands)}. Choose with --hand.", 2)
        print(scenario_of(Audit(record.table_id), record, chosen.hand or 1, chosen.last), end="")
    elif as_json:
        steps = (step_of(table, change, seat or ALL_CARDS) for table, change in _events(record, chosen))
        for step in steps:
            print(json.dumps(MessageToDict(step)))
    else:
        print_lines(_narration(record, chosen, seat, at is not None or verdict.status != "passed"))
        if verdict.status != "failed":
            print(f"\nAudit: {verdict.status}. {verdict.summary}")
    if verdict.status == "failed":
        sys.stdout.flush()
        fail(verdict.summary)


def _event_range(verdict: Verdict, hand: int | None, at: int | None) -> EventRange:
    """With `at` and no `hand`, the range starts where the hand of that event does."""
    failure = f" {verdict.summary}" * (verdict.status == "failed")
    if at is not None and not 1 <= at <= verdict.events:
        fail(f"--at takes an event from 1 to {verdict.events}, not {at}.{failure}", 1 if failure else 2)
    if hand is None:
        spans = [each for each in verdict.hands if at and each.first_seq <= at <= each.last_seq]
        if not spans:
            return EventRange(None, 1, at or verdict.events)
        hand = spans[0].number
    if not 1 <= hand <= len(verdict.hands):
        hands = counted(len(verdict.hands), "hand")
        fail(f"There is no hand {hand}: the record has {hands}.{failure}", 1 if failure else 2)
    span = verdict.hands[hand - 1]
    if at is not None and not span.first_seq <= at <= span.last_seq:
        fail(f"Event {at} is not in hand {hand}, which runs from {span.first_seq} to {span.last_seq}.", 2)
    return EventRange(hand, span.first_seq, at or span.last_seq)


def _events(record: Record, chosen: EventRange) -> Iterator[tuple[Table, Change]]:
    audit = Audit(record.table_id)
    for change in audit.walk(record):
        if change.entry.seq >= chosen.first:
            yield audit.table, change
        if change.entry.seq == chosen.last:
            return


def _narration(
    record: Record, chosen: EventRange, viewer: Seat | None, ends_with_position: bool
) -> Iterator[str | MarkedLine]:
    day = ""
    offered: list[str] = []
    for table, change in _events(record, chosen):
        event, hand = change.event, hand_of(table, change)
        if day != (day := moment(event.at)[:10]):
            yield f"{table.game_type.title} at table {table.id}, {day} UTC"
        story = [
            each
            for each in story_of(table, change)
            if each.is_for(viewer) and chosen.hand in (None, each.hand)
        ]
        texts = [_line(each) for each in story if each.hand == hand]
        if event.seat == viewer and isinstance(event.action, Moved) and texts:
            texts[1:1] = (f"  {line}" for line in offered)
        if chosen.hand in (None, hand) and (ledger := ledger_of(table, change)):
            texts += [f"Ledger of hand {hand}:", *(f"  {line}" for line in ledger)]
        texts += [_line(each) for each in story if each.hand > hand]
        yield from event_lines(event.seq, event.at, texts)
        offered = prompt_lines(table, viewer) if viewer else []
        if event.seq == chosen.last and ends_with_position:
            yield from ("", f"After event {event.seq}:")
            yield from (f"  {line}" for line in position_lines(table, viewer))


def _line(sentence: Sentence) -> str | MarkedLine:
    text, seat = secret_text(sentence.text, sentence.audience), sentence.quoted_seat
    return MarkedLine(text, mark_of(seat, sentence.kind)) if seat else text
