"""Compares an update in a receipt with the one that the record gives."""

import re
from collections.abc import Collection
from contextlib import suppress
from copy import deepcopy

from facedown.engine import Lexicon, Seat, UnreadableMove
from facedown.receipts.first_fields import drop_later_fields
from facedown.table.fold import Change
from facedown.table.state import Table
from facedown.table.texts import QUOTING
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
    for update in seen, due:
        if version == 1:
            drop_later_fields(update)
        _drop_texts(update, erased)
        _keep_facts(update, table.game_type.lexicon)
    return [words for part, words in PARTS.items() if getattr(seen, part) != getattr(due, part)]


def _drop_texts(update: pb.Update, seats: Collection[Seat]) -> None:
    for player in update.table.players:
        if player.seat in seats:
            player.name = ""
    for happening in update.happenings:
        if happening.seat in seats and happening.kind in QUOTING:
            happening.text = happening.word = ""


def _keep_facts(update: pb.Update, lexicon: Lexicon) -> None:
    """Leaves only the seats, numbers and cards of each sentence, since a release may reword it."""

    def is_fact(word: str) -> bool:
        with suppress(UnreadableMove):
            return word[-1].isdigit() or lexicon.name(word.lower()) == word
        return False

    for happening in update.happenings:
        happening.text = " ".join(sorted(filter(is_fact, re.findall(r"[\w-]+", happening.text))))
