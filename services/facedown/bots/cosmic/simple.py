"""Two yardsticks. Both draw sensibly and show their best five, and neither plays a power or an Edict."""

from facedown.bots.cosmic.hands import discards
from facedown.bots.situation import Situation
from facedown.engine import Move, Range


def caller(situation: Situation) -> Move:
    """Never bets, and never folds."""
    if situation.prompt.offers("call"):
        return Move("call")
    if situation.prompt.offers("draw"):
        return Move("draw", {"cards": discards(tuple(situation.view["hand"]), situation.view["low_ball"])})
    return situation.prompt.default


def all_in(situation: Situation) -> Move:
    """Bets as much as it may, whenever it may."""
    for choice in situation.prompt.choices:
        if choice.verb in ("bet", "raise") and isinstance(amounts := choice.slots[0], Range):
            return Move(choice.verb, {"amount": amounts.most})
    return caller(situation)
