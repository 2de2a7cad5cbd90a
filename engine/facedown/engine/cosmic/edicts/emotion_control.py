from fractions import Fraction

from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import during
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Edict, Play


class EmotionControl(Edict):
    rule = "Every pot is split equally, unless Stellar Gas is played after this."
    when = during("showdown")
    usage = ""

    def resolve(self, hand: Hand, play: Play) -> None:
        hand.decree = play

    def truce(self, player: Player) -> Fraction:
        return Fraction(1)
