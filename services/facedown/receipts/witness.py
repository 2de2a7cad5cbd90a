"""Holds a record against one seat's receipts."""

import re
from collections.abc import Sequence
from contextlib import suppress

from facedown.audit.checks import is_signed
from facedown.audit.verdicts import counted
from facedown.engine import Lexicon, Move, UnreadableMove
from facedown.engine.choices import shown
from facedown.receipts.receipt import Receipt
from facedown.table import fairness
from facedown.table.events import Entry, Moved, decode
from facedown.table.fold import Change
from facedown.table.refusals import BrokenLog, Refusal
from facedown.table.state import Table
from facedown.v1 import table_pb2 as pb
from facedown.wire.updates import Updates

# The parts of an update that are compared, and the words for one that differs.
PARTS = {
    "view": "other cards or chips",
    "prompt": "another prompt",
    "waiting": "other turns or deadlines",
    "time": "another time",
    "over": "another ending",
}


class SeatWitness:
    """A seat that played through several clients has a receipt from each."""

    def __init__(self, receipts: Sequence[Receipt]) -> None:
        self.seat = receipts[0].pinned.seat
        self._receipts = receipts
        entropies = (bytes.fromhex(each.pinned.entropy) for each in receipts)
        self._entropy_hashes = {fairness.commitment(entropy) for entropy in entropies if entropy}
        self._has_joined = False
        self._is_seated = False  # a seat that is given up before the start goes to somebody else
        self._was_sent = False  # of the event that is being folded
        self._moves = 0
        self._overruled: list[int] = []

    def summary(self) -> str:
        """Of a record that has not failed."""
        updates = sum(len(each) for receipt in self._receipts for each in receipt.updates.values())
        heads = sum(len(each) for receipt in self._receipts for each in receipt.heads.values())
        held = counted(self._moves, "move"), counted(updates, "update"), counted(heads, "signed head")
        text = "The receipt of {} agrees: {}, {} and {}.".format(self.seat, *held)
        if self._overruled:
            events = ", ".join(map(str, self._overruled))
            text += f" It did send a move for the time-out at event {events}; a dispute shows when it came."
        return text

    def before(self, table: Table, entry: Entry) -> None:
        self._was_sent = False
        if asked := table.asked.get(self.seat):
            sent = [move for each in self._receipts for move in each.sent.get(asked.prompt_id, ())]
            legal = {self._spelled(table, move) for move in sent} - {None}
            with suppress(BrokenLog, Refusal):  # the fold will say what is wrong with it
                event = decode(entry)
                if legal and event.seat == self.seat and isinstance(event.action, Moved):
                    self._was_sent = self._spelled(table, event.action.move) in legal
                    if event.cause == "clock":
                        self._overruled.append(entry.seq)

    def after(self, table: Table, change: Change) -> None:
        for receipt in self._receipts:
            if table.seq == 1:
                _check_pins(table, receipt)
            _check_heads(table, receipt)
            for update in receipt.updates.get(table.seq, ()):
                self._check_update(table, change, update)
            if table.over and (last := max([0, *receipt.updates, *receipt.heads])) > table.seq:
                raise BrokenLog(table.seq, f"The table ends here, but {self.seat} was shown event {last}.")
        self._check_seat(table)
        event = change.event
        is_own_move = (event.seat, event.cause) == (self.seat, "player")
        if self._is_seated and is_own_move and isinstance(event.action, Moved):
            self._moves += 1
            if not self._was_sent:
                move = shown(event.action.move, 200)
                raise BrokenLog(
                    table.seq,
                    f"It has {self.seat} play {move}, which its receipt does not have. "
                    "If the seat also played through another client, give that receipt too.",
                )

    def _spelled(self, table: Table, move: Move | str) -> str | None:
        with suppress(Refusal):
            return table.check_move(self.seat, move).text
        return None

    def _check_seat(self, table: Table) -> None:
        player = table.seating.players.get(self.seat)
        self._is_seated = player is not None and not player.bot
        if player and self._entropy_hashes:
            self._is_seated = player.entropy_hash in self._entropy_hashes
        self._has_joined |= self._is_seated
        if table.state != "open" and not self._has_joined:
            raise BrokenLog(table.seq, f"{self.seat} has not joined with the entropy in its receipt.")

    def _check_update(self, table: Table, change: Change, seen: pb.Update) -> None:
        if self.seat not in table.seating.seats:
            raise BrokenLog(table.seq, f"The table has no seat {self.seat}.")
        due = Updates(table, change.happenings).message_for(self.seat)
        if not any(payment.uncalled for payment in seen.view.cosmic.settlement.payments):
            for payment in due.view.cosmic.settlement.payments:
                payment.ClearField("uncalled")  # the first release neither sends nor keeps it
        faults = [words for part, words in PARTS.items() if getattr(seen, part) != getattr(due, part)]
        # The update that starts a stream has no happenings, and it has the table even if that is unchanged.
        lexicon = table.game_type.lexicon
        if seen.happenings and _gist(seen, lexicon) != _gist(due, lexicon):
            faults.append("other happenings")
        if seen.HasField("table") and seen.table != Updates(table).message_for(None).table:
            faults.append("other players or options")
        if seen.hash != due.hash:
            faults.append("another hash")
        if faults:
            raise BrokenLog(table.seq, f"{self.seat} was shown {', '.join(faults)} than the record gives.")


def _check_pins(table: Table, receipt: Receipt) -> None:
    for part, words in (("commitment", "commitment"), ("host_key", "host key")):
        if getattr(table.created, part) != getattr(receipt.pinned, part):
            raise BrokenLog(1, f"Its {words} is not the one that {receipt.pinned.seat} joined under.")


def _check_heads(table: Table, receipt: Receipt) -> None:
    seat = receipt.pinned.seat
    for head in receipt.heads.get(table.seq, ()):
        if not is_signed(receipt.pinned.host_key, table.id, head):
            raise BrokenLog(table.seq, f"The receipt of {seat} has a signature of it that is not the host's.")
        if head.hash != table.hash:
            raise BrokenLog(
                table.seq,
                f"The host signed another hash for it, {head.hash.hex()}, in the receipt of {seat}: "
                "history was rewritten.",
            )


def _gist(update: pb.Update, lexicon: Lexicon) -> list[pb.Happening]:
    """The happenings, with only the seats, numbers and cards of each sentence: a release may reword it."""

    def is_fact(word: str) -> bool:
        with suppress(UnreadableMove):
            return word[-1].isdigit() or lexicon.name(word.lower()) == word
        return False

    gist = [pb.Happening.FromString(happening.SerializeToString()) for happening in update.happenings]
    for happening in gist:
        happening.text = " ".join(sorted(filter(is_fact, re.findall(r"[\w-]+", happening.text))))
    return gist
