"""The easy bot of Cosmic Poker. It uses its power and asks for refunds, but plays no Edict."""

from random import Random

from facedown.bots.cosmic.features import Knowledge, pot
from facedown.bots.cosmic.moves import POWER_TACTICS, play
from facedown.bots.situation import Situation
from facedown.engine import Move


class Straightforward:
    """Bets half the pot on a good five, and calls with a fair one. It never bluffs, and never raises."""

    def bet(self, known: Knowledge, may_fold: bool, may_raise: bool, random: Random) -> float:
        merit = known.holding.standing + (0 if known.has_drawn else 0.25)  # the draw will improve it
        if not known.to_call:
            return pot(known) / 2 if merit > 0.6 else 0
        needed = 0.3 + 0.5 * known.to_call / known.chips[known.me]
        return 0 if merit > needed else -1

    def hunts(self, known: Knowledge, random: Random) -> bool:
        return False


def easy(situation: Situation) -> Move:
    return play(Straightforward(), situation, POWER_TACTICS)
