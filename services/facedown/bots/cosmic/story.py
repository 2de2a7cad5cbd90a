"""What the happenings say about each seat: how it has bet, and what it holds."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from facedown.bots.cosmic.features import BETS, CALLS, CHECKS, FOLDS, HANDS_REMEMBERED, OVERBETS
from facedown.engine import Happening, Seat
from facedown.engine.cosmic.cards import COMPROMISE, Cards

# Seeker asks whether a seat holds this many Compromises: enough to be refunded more than its stake.
SEEKER_ASKS_FOR = 3
IF_YES, IF_NO = 3.4, 1.4  # the mean number that a seat then holds, after the draw
_QUESTION = re.compile(rf"\(\w+ holds {COMPROMISE} {SEEKER_ASKS_FOR}\)")

_ACTIONS = {"bet": BETS, "raised": BETS, "checked": CHECKS, "called": CALLS, "folded": FOLDS}


@dataclass(slots=True)
class Sighting:
    """What is known of a seat's cards."""

    cards: Cards = ()  # all that it held when it was seen, or those that it carried into the hand
    is_whole: bool = False
    drawn_since: int = 0
    has_many_compromises: bool | None = None  # by Seeker's question, since it last drew


@dataclass(slots=True)
class Record:
    """One seat's part in the story. All but `actions` is about this hand."""

    actions: list[int] = field(default_factory=lambda: [0] * 5)
    early_bets: int = 0
    late_bets: int = 0
    has_acted: bool = False
    sighting: Sighting = field(default_factory=Sighting)


def read_records(happenings: Sequence[Happening]) -> dict[Seat, Record]:
    """The story may begin anywhere, even within this hand."""
    starts = [0, *(place for place, each in enumerate(happenings) if each.kind == "hand-began")]
    records: dict[Seat, Record] = defaultdict(Record)
    _count_actions(records, happenings[starts[-HANDS_REMEMBERED - 1 :][0] :])
    for each in happenings[starts[-2:][0] : starts[-1]]:
        if each.kind == "claimed":
            records[each.seat].sighting.cards += each.cards
    _follow_hand(records, happenings[starts[-1] :])
    return records


def _count_actions(records: dict[Seat, Record], happenings: Sequence[Happening]) -> None:
    pot = 0
    bets: dict[Seat, int] = {}  # in this round
    for each in happenings:
        kind = each.kind
        if kind == "phase":
            pot = 0 if each.word == "closing" else pot
            bets = {}
        elif kind == "anted":
            pot += each.amount
        elif kind in _ACTIONS:
            actions, added = records[each.seat].actions, max(0, each.amount - bets.get(each.seat, 0))
            actions[_ACTIONS[kind]] += 1
            actions[OVERBETS] += _ACTIONS[kind] == BETS and added > 2 * pot
            pot += added
            bets[each.seat] = each.amount


def _follow_hand(records: dict[Seat, Record], happenings: Sequence[Happening]) -> None:
    phase, asked = "", False
    for each in happenings:
        match each.kind:
            case "phase":
                phase = each.word
                if phase == "bet2":
                    for record in records.values():
                        record.has_acted = False
            case "checked" | "called":
                records[each.seat].has_acted = True
            case "bet" | "raised":
                records[each.seat].has_acted = True
                records[each.seat].early_bets += phase == "bet1"
                records[each.seat].late_bets += phase != "bet1"
            case "exposed" | "saw":
                seat = each.target if each.kind == "saw" else each.seat
                records[seat].sighting = Sighting(each.cards, is_whole=True)
            case "drew" if each.amount:
                records[each.seat].sighting.drawn_since += each.amount
                records[each.seat].sighting.has_many_compromises = None
            case "moved" if each.amount > 1:
                records[each.seat].sighting, records[each.target].sighting = Sighting(), Sighting()
            case "declared" | "played" if each.word in ("seeker", "finder"):
                asked = each.word == "seeker" and bool(_QUESTION.search(each.text))
            case "answered" if asked:
                records[each.target].sighting.has_many_compromises = each.word == "yes"
