from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import during
from facedown.engine.cosmic.units import Edict, Play


class StellarGas(Edict):
    rule = (
        "What the winners would get stays for the next hand, unless Emotion Control is played after this. "
        "As written: a winner with no chips left is dealt in for it."
    )
    when = during("showdown")
    usage = ""

    def resolve(self, hand: Hand, play: Play) -> None:
        hand.decree = play

    def withholds(self) -> bool:
        return True
