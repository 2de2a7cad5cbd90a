"""Holds a record against one seat's receipts, over the part of the game that they cover."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import groupby

from facedown.audit.checks import is_signed
from facedown.audit.verdicts import counted
from facedown.engine import Move, Seat
from facedown.engine.choices import shown
from facedown.receipts.receipt import Pinned, Receipt
from facedown.receipts.updates import differences
from facedown.table import fairness
from facedown.table.events import Chatted, Entry, Joined, Moved, Reissued, decode
from facedown.table.fold import Change
from facedown.table.refusals import BrokenLog, Refusal
from facedown.table.state import Table
from facedown.v1 import table_pb2 as pb

MOST_SPANS = 10  # that a summary lists


class SeatWitness:
    """A seat that played through several clients has a receipt from each."""

    def __init__(self, receipts: Sequence[Receipt]) -> None:
        self.seat = receipts[0].pinned.seat
        self._receipts = receipts
        pins = [each.pinned for each in receipts]
        self._entropy_hashes = {
            fairness.commitment(bytes.fromhex(pin.entropy)) for pin in pins if pin.entropy
        }
        self._player_ids = {pin.player_id for pin in pins if pin.player_id}
        self._keys = {""}  # that the seat has had
        self._erased: set[Seat] = set()  # seats whose name or chat the record lacks
        self._has_joined = False
        self._is_seated = False  # a seat that is given up before the start goes to somebody else
        self._was_reissued = False
        self._is_only_client = bool(self._entropy_hashes)  # until the record gives a sign of another
        self._answers: set[str | None] = set()  # sent for the seat's prompt, as the rules spell them
        self._was_sent = False  # of the event that is being folded
        self._events = self._moves = 0
        self._covered: set[int] = set()  # events whose update the seat was shown
        self._unsent: list[int] = []
        self._overruled: list[int] = []

    def summary(self) -> str:
        """Of a record that has not failed."""
        updates = sum(len(each) for receipt in self._receipts for each in receipt.updates.values())
        heads = sum(len(each) for receipt in self._receipts for each in receipt.heads.values())
        held = counted(self._moves, "move"), counted(updates, "update"), counted(heads, "signed head")
        text = "The receipt of {} agrees: {}, {} and {}.".format(self.seat, *held)
        if self._covered:
            text += f" It covers {_events(self._covered)} of {self._events}."
        noted = (update for each in self._receipts for updates in each.updates.values() for update in updates)
        if any(update.HasField("view") and not update.view.WhichOneof("game") for update in noted):
            text += " Its client did not know this game's views, so they were not checked."
        if self._unsent:
            text += (
                f" It does not have the seat's moves at {_events(self._unsent)}, so they were not checked."
            )
        if self._overruled:
            events = ", ".join(map(str, self._overruled))
            text += f" It did send a move for the time-out at event {events}; a dispute shows when it came."
        return text

    def before(self, table: Table, entry: Entry) -> None:
        self._was_sent, self._answers = False, set()
        if asked := table.asked.get(self.seat):
            sent = [move for each in self._receipts for move in each.sent.get(asked.prompt_id, ())]
            self._answers = {self._spelled(table, move) for move in sent} - {None}
            with suppress(BrokenLog, Refusal):  # the fold will say what is wrong with it
                event = decode(entry)
                if self._answers and event.seat == self.seat and isinstance(event.action, Moved):
                    self._was_sent = self._spelled(table, event.action.move) in self._answers
                    if event.cause != "player":
                        self._overruled.append(entry.seq)

    def after(self, table: Table, change: Change) -> None:
        event = change.event
        self._note(change)
        for receipt in self._receipts:
            if table.seq == 1:
                _check_pins(table, receipt.pinned)
            _check_heads(table, receipt)
            for update in receipt.updates.get(table.seq, ()):
                self._check_update(table, change, update, receipt.pinned.version)
            if table.over and (last := max([0, *receipt.updates, *receipt.heads])) > table.seq:
                raise BrokenLog(table.seq, f"The table ends here, but {self.seat} was shown event {last}.")
        self._check_seat(table)
        is_own = self._is_seated and (event.seat, event.cause) == (self.seat, "player")
        if is_own and isinstance(event.action, Moved):
            self._check_move(table.seq, event.action)

    def _note(self, change: Change) -> None:
        action, seat, self._events = change.event.action, change.event.seat or "", change.event.seq
        if isinstance(action, Joined):
            self._erased.discard(seat)
        if isinstance(action, Joined | Chatted) and action.text_hash and not change.entry.text:
            self._erased.add(seat)
        self._was_reissued |= isinstance(action, Reissued) and seat == self.seat

    def _spelled(self, table: Table, move: Move | str) -> str | None:
        with suppress(Refusal):
            return table.check_move(self.seat, move).text
        return None

    def _check_move(self, seq: int, moved: Moved) -> None:
        """A move that no receipt has fails the record only if no other client can account for it."""
        if self._was_sent:
            self._moves += 1
            return
        notes_updates = any(each.updates for each in self._receipts)
        was_there = self._answers or {seq - 1, seq} <= self._covered or not notes_updates
        if was_there and self._is_only_client and not self._was_reissued:
            raise BrokenLog(
                seq,
                f"It has {self.seat} play {shown(moved.move, 200)}, which its receipt does not have. "
                "If the seat also played through another client, give that receipt too.",
            )
        self._is_only_client = False
        self._unsent.append(seq)

    def _check_seat(self, table: Table) -> None:
        player = table.seating.players.get(self.seat)
        self._is_seated = (
            player is not None
            and not player.bot
            and (not self._entropy_hashes or player.entropy_hash in self._entropy_hashes)
            and (not self._player_ids or player.player_id in self._player_ids)
        )
        if player and self._is_seated:
            self._has_joined = True
            self._keys.add(player.public_key.hex())
            self._is_only_client &= not player.player_id and not player.public_key
        if table.state == "open":
            return
        if not self._has_joined:
            pinned = "player and entropy" if self._player_ids else "entropy"
            raise BrokenLog(table.seq, f"{self.seat} has not joined with the {pinned} in its receipt.")
        for receipt in self._receipts:
            # The client that joined brought its key. Any other sets one before its first move.
            is_due = receipt.pinned.entropy or (receipt.sent and table.over)
            if is_due and receipt.pinned.public_key not in self._keys:
                raise BrokenLog(table.seq, f"{self.seat} has not been given the key in its receipt.")

    def _check_update(self, table: Table, change: Change, seen: pb.Update, version: int) -> None:
        if self.seat not in table.seating.seats:
            raise BrokenLog(table.seq, f"The table has no seat {self.seat}.")
        if not (faults := differences(seen, table, change, self.seat, version, self._erased)):
            self._covered.add(table.seq)
            return
        # The first release went on with a spectator's updates once a stream's token had ended.
        has_lost_seat = self._was_reissued or (self._has_joined and not self._is_seated)
        if not has_lost_seat or differences(seen, table, change, None, version, self._erased):
            raise BrokenLog(table.seq, f"{self.seat} was shown {', '.join(faults)} than the record gives.")


def _check_pins(table: Table, pinned: Pinned) -> None:
    for part, words in (("commitment", "commitment"), ("host_key", "host key")):
        if getattr(table.created, part) != getattr(pinned, part):
            raise BrokenLog(1, f"Its {words} is not the one that {pinned.seat} joined under.")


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


def _events(seqs: Iterable[int]) -> str:
    """As in "events 3 to 7, 9"."""
    runs = [[seq for _, seq in run] for _, run in groupby(enumerate(sorted(seqs)), lambda at: at[1] - at[0])]
    spans = [f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]) for run in runs[:MOST_SPANS]]
    more = f" and {sum(map(len, runs[MOST_SPANS:])):,} more" if runs[MOST_SPANS:] else ""
    return f"event{'s' * bool(runs[1:] or runs[0][1:])} {', '.join(spans)}{more}"
