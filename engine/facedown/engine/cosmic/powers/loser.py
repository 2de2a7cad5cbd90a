from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.units import Play, Power


class Loser(Power):
    rule = "Makes the lowest five win this hand, whatever becomes of Loser."
    when = steps(1)
    usage = ""

    def resolve(self, hand: Hand, play: Play) -> None:
        hand.low_ball_called = True
        hand.tell("low-ball", "The lowest five will win.", play.player, word=self.name)
