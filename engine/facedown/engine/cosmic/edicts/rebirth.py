from facedown.engine.cosmic import pots
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.units import Edict, Play


class Rebirth(Edict):
    rule = "The player's stake returns to its stack."
    when = steps(1, 4)
    usage = ""

    def resolve(self, hand: Hand, play: Play) -> None:
        pots.take_back(hand, play.player, self.name)
