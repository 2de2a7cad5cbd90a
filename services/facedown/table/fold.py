"""Writing an event and reading one back. Both go through the same actions, so a replay cannot drift."""

from dataclasses import dataclass

from facedown.engine import BadSetup, Happening, Step
from facedown.engine.games import BUILT_IN
from facedown.renamed import renamed_parameters
from facedown.table import fairness
from facedown.table.actions import carry_out
from facedown.table.deadlines import Asked, deadline, prompt_id
from facedown.table.events import Created, Entry, Event, decode, encode, version_for
from facedown.table.new_events import NewEvent
from facedown.table.refusals import BrokenLog, Refusal
from facedown.table.state import Table


@dataclass(slots=True)
class Change:
    """One event, folded."""

    event: Event
    entry: Entry
    happenings: list[Happening]
    needs_signature: bool  # it ended a hand or the table


@renamed_parameters(deed="new")
def write(table: Table, new: NewEvent, now: int, request: str | None = None) -> Change:
    """Fold in the next event, and encode it. A Refusal leaves the table as it was."""
    at = max(now, table.at)
    step = carry_out(table, new, at)
    event = Event(
        v=version_for(new.cause, new.action),
        seq=table.seq + 1,
        at=at,
        cause=new.cause,
        seat=new.seat or None,
        action=new.action,
        request=request,
        result=step.result,
    )
    data = encode(event)
    entry = Entry(event.seq, data, fairness.link(table.secret, table.hash, data))
    return _advance_head(table, event, entry.with_text(new.text) if new.text else entry, step)


def table_of(first: Entry) -> Table:
    """The table that a log describes, before any event: `read` the first one too."""
    created = decode(first).action
    if not isinstance(created, Created):
        raise BrokenLog(first.seq, "The log does not begin with the table's creation.")
    try:
        return Table(created)
    except BadSetup as fault:
        raise BrokenLog(first.seq, str(fault)) from None


def read(table: Table, entry: Entry) -> Change:
    """Fold in a stored event, checking all of it but signatures. After BrokenLog, drop the table."""
    seq = table.seq + 1
    if entry.seq != seq:
        raise BrokenLog(seq, f"It is missing: event {entry.seq} stands in its place.")
    if fairness.link(table.secret, table.hash, entry.data) != entry.hash:
        raise BrokenLog(seq, "Its hash does not follow from the hash before it and its bytes.")
    event = decode(entry)
    if event.seq != seq:
        raise BrokenLog(seq, f"It calls itself event {event.seq}.")
    if event.at < table.at:
        raise BrokenLog(seq, "Its time is before that of the event before it.")
    try:
        step = carry_out(
            table, NewEvent(event.cause, event.action, event.seat or "", None, entry.text), event.at
        )
    except Refusal as refusal:
        raise BrokenLog(seq, refusal.message) from None
    except Exception as error:
        if table.created.game in BUILT_IN:
            raise
        # No host logs an event at which the rules raise. The error's message is left out: it may name a card.
        why = f"The rules of {table.created.game}, as they are installed here, raise {type(error).__name__}."
        raise BrokenLog(seq, why).with_traceback(error.__traceback__) from None
    if step.result != event.result:
        raise BrokenLog(seq, "Its recorded result is not the one that the rules give.")
    return _advance_head(table, event, entry, step)


def _advance_head(table: Table, event: Event, entry: Entry, step: Step) -> Change:
    table.seq, table.hash, table.signature, table.at = entry.seq, entry.hash, entry.signature, event.at
    if event.v > table.version:
        table.version = event.v
    if table.has_bots:
        table.story.extend(step.happenings)
    over = table.over
    waiting = table.game.waiting if table.game and not over else {}
    before, table.asked = table.asked, {}
    for seat, turn in waiting.items():
        asked = before.get(seat)
        if asked is None or asked.turn != turn:
            due = deadline(table.created.clocks, table.seating.players[seat], turn, event.at)
            asked = Asked(turn, prompt_id(entry.hash, seat), event.at, due, entry.hash)
        table.asked[seat] = asked
    table.due = table.next_due()
    return Change(event, entry, step.happenings, over or step.result is not None)
