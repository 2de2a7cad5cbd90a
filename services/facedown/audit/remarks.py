"""What a sound record passes with, but a reader should know: each thing that weakens what it proves."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from facedown.engine import Seat
from facedown.table import events
from facedown.table.fold import Change
from facedown.table.state import Table

Kind: TypeAlias = Literal[
    "reissued",
    "rekeyed",
    "inspected",
    "extended",
    "unsigned",
    "entropy-left-out",
    "erased",
    "stood-in",
    "banned",
]

SENTENCES: dict[Kind, str] = {
    "reissued": "The owner gave {} a new token. Whoever got it could see that seat's cards and move for it.",
    "rekeyed": "The key of {} was changed. The host could forge that, so later moves rest on its word.",
    "inspected": "The host looked at the hidden cards during play.",
    "extended": "The host said that it had been out of reach, and started the clocks again.",
    "unsigned": "Nothing but the host's word shows who made the unsigned moves of {}.",
    "entropy-left-out": "The deal did without the entropy of {}. A host can pick among deals that way.",
    "erased": "A name or chat of {} has been erased, so the record does not show what it was.",
    "stood-in": "The host's bot played for {} while that seat was away.",
    "banned": "The host banned the player of {}, and so took that seat from it.",
}


@dataclass(frozen=True, slots=True)
class Remark:
    kind: Kind
    seq: int  # the event, or the first of several
    text: str
    seats: list[Seat]


class Remarks:
    """One remark for each kind and seat, however often it happened. All unsigned seats share one."""

    def __init__(self) -> None:
        self._seqs: dict[tuple[Kind, Seat], list[int]] = {}

    def note(self, table: Table, change: Change) -> None:
        event, seat = change.event, change.event.seat or ""
        match action := event.action:
            case events.Moved() if not action.stand_in:
                return
            case events.Joined() | events.Chatted() if action.text_hash and not change.entry.text:
                self._add("erased", seat, event.seq)
        for happening in change.happenings:
            match happening.kind:
                case (
                    "reissued"
                    | "rekeyed"
                    | "inspected"
                    | "extended"
                    | "entropy-left-out"
                    | "stood-in" as kind
                ):
                    self._add(kind, happening.seat, event.seq)
                case "banned" if happening.seat:
                    self._add("banned", happening.seat, event.seq)
        for seat, player in table.seating.players.items() if table.game else ():
            if not player.bot and not player.public_key:
                self._seqs.setdefault(("unsigned", seat), [event.seq])

    def all(self) -> list[Remark]:
        """In the order of their events."""
        remarks = [
            _remark(kind, [seat], seqs) for (kind, seat), seqs in self._seqs.items() if kind != "unsigned"
        ]
        if unsigned := {seat: seqs[0] for (kind, seat), seqs in self._seqs.items() if kind == "unsigned"}:
            remarks.append(_remark("unsigned", sorted(unsigned), [min(unsigned.values())]))
        return sorted(remarks, key=lambda remark: remark.seq)

    def _add(self, kind: Kind, seat: Seat, seq: int) -> None:
        self._seqs.setdefault((kind, seat), []).append(seq)


def _remark(kind: Kind, seats: list[Seat], seqs: list[int]) -> Remark:
    again = f" This holds for {len(seqs):,} events, the last of them {seqs[-1]}." if seqs[1:] else ""
    return Remark(kind, seqs[0], SENTENCES[kind].format(", ".join(seats)) + again, list(filter(None, seats)))
