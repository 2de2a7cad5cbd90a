"""Compares an update in a receipt with the one that the record gives."""

import re
from collections.abc import Collection
from contextlib import suppress
from copy import deepcopy

from facedown.engine import Lexicon, Seat, UnreadableMove
from facedown.receipts.first_fields import drop_later_fields
from facedown.table.fold import Change
from facedown.table.state import Table
from facedown.table.texts import is_quoting
from facedown.v1 import table_pb2 as pb
from facedown.wire.tables import table_message
from facedown.wire.updates import Updates

# The parts of an update that are compared, and the words for one that differs.
PARTS = {
    "view": "other cards or chips",
    "prompt": "another prompt",
    "waiting": "other turns or deadlines",
    "time": "another time",
    "over": "another ending",
    "happenings": "other happenings",
    "table": "other players or options",
    "hash": "another hash",
}


def differences(
    seen: pb.Update, table: Table, change: Change, viewer: Seat | None, version: int, erased: Collection[Seat]
) -> list[str]:
    """`version` is the receipt's. What the `erased` seats wrote is not compared."""
    due = Updates(table, change.happenings).message_for(viewer)
    # The update that starts a stream has no happenings, and it has the table even if that is unchanged.
    if not seen.happenings:
        due.ClearField("happenings")
    due.ClearField("table")
    if seen.HasField("table"):
        due.table.CopyFrom(table_message(table))
    if seen == due:
        return []
    seen = deepcopy(seen)
    other_places = seen.table.HasField("outcome") and seen.table.outcome != due.table.outcome
    # A plug-in's view and options are in later fields. They count if the client noted them.
    noted = {"View": seen.view.HasField("other") or seen.view.HasField("board")}
    noted["GameOptions"] = seen.table.options.HasField("other")
    for update in seen, due:
        if version == 1:
            drop_later_fields(update, keep=[name for name in noted if noted[name]])
        if update.HasField("table"):
            update.table.ClearField("outcome")  # a client may not have known of it
        _drop_texts(update, erased)
        _keep_facts(update, table.game_type.lexicon)
    faults = [words for part, words in PARTS.items() if getattr(seen, part) != getattr(due, part)]
    return faults + ["other places"] * other_places


def _drop_texts(update: pb.Update, seats: Collection[Seat]) -> None:
    for player in update.table.players:
        if player.seat in seats:
            player.name = ""
    for happening in update.happenings:
        if happening.seat in seats and is_quoting(happening):
            happening.text = happening.word = ""


def _keep_facts(update: pb.Update, lexicon: Lexicon) -> None:
    """Leaves only the seats, numbers and cards of each text, since a release may reword it."""

    def is_fact(word: str) -> bool:
        with suppress(UnreadableMove):
            return word[-1].isdigit() or lexicon.name(word.lower()) == word
        return False

    def facts(text: str) -> str:
        return " ".join(sorted(filter(is_fact, re.findall(r"[\w-]+", text))))

    for happening in update.happenings:
        happening.text = facts(happening.text)
    for item in update.view.board.items:
        item.label = facts(item.label)
        if item.HasField("counter"):
            item.counter = facts(item.counter)
    for choice in update.prompt.choices:
        choice.label = choice.help = ""
        for slot in choice.slots:
            slot.label = slot.help = ""
