from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Edict, Play


class Unzap(Edict):
    rule = "As a reaction, and in no other way, cancels the Cosmic Zap just played."
    when = steps(1, 5)
    usage = ""

    def refusal(self, hand: Hand, player: Player) -> str:
        return "Unzap is played only in reaction to a Cosmic Zap."

    def resolve(self, hand: Hand, play: Play) -> None:
        assert play.answers
        play.answers.cancelled = True
