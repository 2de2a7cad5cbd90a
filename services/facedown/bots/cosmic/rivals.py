"""What the story so far says about the other seats."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from facedown.bots.cosmic.hands import ending
from facedown.engine import Happening, Seat
from facedown.engine.cosmic.cards import Cards

QUESTION = "full-house"  # what the bot asks as Seeker: whether a seat makes this rank


@dataclass(slots=True)
class Tells:
    """One seat's habits, and what it has given away in this hand."""

    bets: int = 0
    calls: int = 0
    checks: int = 0
    folds: int = 0
    shows: int = 0
    shown: float = 0  # the sum of the standings of the fives that it turned up

    pressure: int = 0  # its bets and raises in this hand
    cards: Cards = ()  # as they were last seen
    has_drawn_since: bool = False
    answer: str = ""  # to QUESTION

    @property
    def aggression(self) -> float:
        return (self.bets + 0.6) / (self.bets + self.calls + self.checks + self.folds + 2)

    @property
    def looseness(self) -> float:
        """How often it puts chips in rather than fold."""
        return (self.bets + self.calls + 1) / (self.bets + self.calls + self.folds + 2)

    @property
    def menace(self) -> float:
        """Its hand is taken to be the best of this many ordinary ones. A seat that seldom bets means it."""
        usual = min(0.55, (self.shown + 0.5) / (self.shows + 1))
        return usual / (1 - usual) * (1 + self.pressure * max(0, 1.5 - 2.5 * self.aggression))


def read_tells(happenings: Sequence[Happening]) -> dict[Seat, Tells]:
    tells: dict[Seat, Tells] = defaultdict(Tells)
    phase = ""
    for each in happenings:
        match each.kind:
            case "phase":
                phase = each.word
            case "hand-began":
                for seat in tells.values():
                    seat.pressure, seat.cards, seat.answer = 0, (), ""
            case "bet" | "raised":
                tells[each.seat].bets += 1
                tells[each.seat].pressure += 1
            case "called":
                tells[each.seat].calls += 1
            case "checked":
                tells[each.seat].checks += 1
            case "folded":
                tells[each.seat].folds += 1
            case "showed" if phase == "show":
                tells[each.seat].shows += 1
                tells[each.seat].shown += max(ending(each.cards, low).standing for low in (False, True))
            case "exposed" | "saw":
                seen = tells[each.target if each.kind == "saw" else each.seat]
                seen.cards, seen.has_drawn_since = each.cards, False
            case "drew" if each.amount:
                tells[each.seat].has_drawn_since = True
            case "moved" if each.amount > 1:
                for changed in (tells[each.seat], tells[each.target]):
                    changed.cards, changed.answer = (), ""
            case "answered" if f"makes {QUESTION}" in each.text:
                tells[each.target].answer = each.word
    return tells
