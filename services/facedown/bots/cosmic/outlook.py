"""One seat's reading of the table: its chance at the showdown, and what staying in is worth."""

from collections import Counter
from collections.abc import Collection
from functools import cached_property, lru_cache
from math import prod

from facedown.bots.cosmic.hands import Ending, ending, endings
from facedown.bots.cosmic.rivals import Tells, read_tells
from facedown.bots.situation import Situation
from facedown.engine import Seat, View
from facedown.engine.cosmic.cards import DEAL, Cards

BEFORE_DRAW = ("opening", "bet1", "interval", "draw")
REFUND = 0.7  # the share of its stake that a beaten rival is expected to get back by Compromises

# Powers that can seize a pot whatever the cards: how often, and whether a third seat spoils it.
SEIZURES = {"sniveler": (0.7, False), "magnet": (0.9, True), "trader": (0.45, True)}

_FULL_HOUSE = ending(("4", "4", "plague", "plague", "unzap"), False).standing


def powers(seat: View) -> list[str]:
    """Those of a seat in the view that are on."""
    return (
        []
        if seat["zapped"]
        else [name for name in (seat["power"], seat["incarnation"], seat["copy"]) if name]
    )


@lru_cache(maxsize=16)
def _deck(copies: tuple[tuple[str, int], ...]) -> Cards:
    return tuple(Counter(dict(sorted(copies))).elements())


class Outlook:
    """Most prompts need little of this, so each part is worked out when it is first used."""

    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        self.view = view = situation.view
        self.phase: str = view["phase"]
        self.low_ball: bool = view["low_ball"]
        self.hand: Cards = tuple(view["hand"])
        self.seats: dict[Seat, View] = {seat["seat"]: seat for seat in view["seats"]}
        self.me = self.seats[situation.seat]
        self.rivals = [
            seat for seat in view["seats"] if not (seat is self.me or seat["folded"] or seat["out"])
        ]

    @cached_property
    def tells(self) -> dict[Seat, Tells]:
        return read_tells(self.situation.happenings)

    @cached_property
    def chances(self) -> list[tuple[float, Ending]]:
        return self._chances(self.hand, self.low_ball)

    @cached_property
    def chance(self) -> float:
        """Of having the best five at the showdown."""
        return sum(chance for chance, _ in self.chances) / len(self.chances)

    def chance_with(self, cards: Cards, low_ball: bool) -> float:
        chances = self._chances(cards, low_ball)
        return sum(chance for chance, _ in chances) / len(chances)

    def threat(self, among: Collection[Seat]) -> Seat:
        """The one of these seats that is most in the way."""
        return max(among, key=lambda seat: (self._menace(self.seats[seat]), self.seats[seat]["chips"]))

    def worth(self, mine: float, theirs: float) -> float:
        """The chips that it can expect from the pot, if it adds `mine` and its rivals add `theirs`."""
        stake, reach = self.me["stake"] + mine, self.me["credit"] + self.me["chips"]
        if mine < self.me["chips"]:
            reach = float("inf")
        out_of_reach = sum(max(0, rival["stake"] - reach) for rival in self.rivals)
        pot = self.view["pot"] + mine + theirs - out_of_reach
        won = pot - REFUND * (sum(rival["stake"] for rival in self.rivals) + theirs - out_of_reach)
        total = 0.0
        for chance, end in self.chances:
            lost = min(0.85 * pot, stake * max(0.45 * end.compromises, self._rescue))
            total += chance * max(won, lost) + (1 - chance) * lost
        ours = self._seizure(self.me)
        kept = prod(1 - self._seizure(rival) for rival in self.rivals)
        if "cosmic-zap" in self.hand:
            kept = (kept + 2) / 3
        return float(kept * (ours * pot + (1 - ours) * total / len(self.chances)))

    @cached_property
    def _rescue(self) -> float:
        """The share of its stake that an Edict is likely to save."""
        savers = {"mobius-tubes", "emotion-control", "rebirth"}
        return 0.85 if savers & set(self.hand) and not self.view["sanity"] else 0

    def _seizure(self, seat: View) -> float:
        odds = 0.0
        for name in powers(seat):
            late = name == "magnet" and self.phase not in BEFORE_DRAW[:-1]
            if name in SEIZURES and name not in seat["used"] and not late:
                often, spoiled = SEIZURES[name]
                odds = max(odds, often / max(1, len(self.rivals) * spoiled))
        return odds

    def _chances(self, cards: Cards, low_ball: bool) -> list[tuple[float, Ending]]:
        mine = self._endings(cards, low_ball, self._rate(self.me))
        beaten = [self._beats(mine, rival, low_ball) for rival in self.rivals]
        return [(prod(each[place] for each in beaten), end) for place, end in enumerate(mine)]

    def _beats(self, mine: tuple[Ending, ...], rival: View, low_ball: bool) -> list[float]:
        tells = self.tells[rival["seat"]]
        if tells.cards:
            theirs = self._endings(tells.cards, low_ball, self._rate(rival) or tells.has_drawn_since)
            shares = [sum(end.strength > other.strength for other in theirs) / len(theirs) for end in mine]
            return [0.04 + 0.92 * share for share in shares]
        spans = {"yes": (_FULL_HOUSE - 0.02, 1.0), "no": (0.0, _FULL_HOUSE)}
        low, high = spans[tells.answer] if tells.answer and not low_ball else (0.0, 1.0)
        menace = self._menace(rival)
        return [min(0.99, max(0, (end.standing - low) / (high - low))) ** menace for end in mine]

    def _menace(self, rival: View) -> float:
        return float(self.tells[rival["seat"]].menace * (rival["hand_size"] / DEAL) ** 3)

    def _endings(self, cards: Cards, low_ball: bool, rate: int) -> tuple[Ending, ...]:
        return endings(cards, low_ball, _deck(tuple(self.situation.options["deck"].items())), rate)

    def _rate(self, seat: View) -> int:
        """How many cards the seat has yet to get for each discard."""
        if self.phase not in BEFORE_DRAW or seat["has_drawn"] or "force-field" in seat["marks"]:
            return 0
        return 2 if "connoisseur" in powers(seat) else 1
