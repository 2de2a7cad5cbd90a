from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.units import Edict, Play


class Sanity(Edict):
    rule = "No more Edicts are played in this hand."
    when = steps(1, 4)
    usage = ""

    def resolve(self, hand: Hand, play: Play) -> None:
        hand.sanity = True
