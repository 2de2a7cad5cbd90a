"""A seat that has seen all its rivals' final cards, by Mind, Aura or Finder, counts instead of guessing."""

from itertools import product

from facedown.bots.cosmic.features import SEEN, SNIVELER, TRADER, Knowledge
from facedown.bots.cosmic.payouts import Pots, payouts


def sees_all(known: Knowledge) -> bool:
    """Whether every rival's final cards are known, and no rival can still seize the pot or the hand."""
    return known.has_drawn and all(
        known.certainty[seat] == SEEN and not known.powers[seat] & (SNIVELER | TRADER)
        for seat in _rivals(known)
    )


def sure_gain(known: Knowledge, more: float) -> float:
    """The least that the seat gains over folding, if it calls, adds `more`, and the rivals match that.

    It holds whoever shows Compromises. Edicts are left aside.
    """
    me, rivals, seats = known.me, _rivals(known), range(len(known.chips))
    top = known.credits[me] + known.to_call + more
    added = [
        max(0, min(known.chips[seat], top - known.credits[seat])) * known.in_hand[seat] for seat in seats
    ]
    stakes = [known.stakes[seat] + added[seat] for seat in seats]
    credits = [known.credits[seat] + added[seat] for seat in seats]
    standings = list(known.standings)
    standings[me] = known.holding.standing - 0.001  # fives of one standing may differ, so a tie is lost

    def paid(theirs: tuple[int, ...], mine: int) -> float:
        shown = dict(zip(rivals, theirs, strict=True)) | {me: mine}
        pots = Pots(known.dead_money, stakes, credits, known.in_hand)
        return payouts(pots, [shown.get(seat, 0) for seat in seats], standings, split=False)[me]

    ways = product(*({0, min(5, round(known.compromises[seat]))} for seat in rivals))
    return min(max(paid(theirs, 0), paid(theirs, known.holding.compromises)) for theirs in ways) - added[me]


def _rivals(known: Knowledge) -> list[int]:
    return [seat for seat in range(len(known.chips)) if seat != known.me and known.in_hand[seat]]
