from facedown.engine.cosmic import pots
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.units import Edict, Play


class MobiusTubes(Edict):
    rule = "All stakes return to their seats, except those of seats that have folded."
    when = steps(1, 5)
    usage = ""

    def resolve(self, hand: Hand, play: Play) -> None:
        for player in hand.live:
            pots.take_back(hand, player, self.name)
