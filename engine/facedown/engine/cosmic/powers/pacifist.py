from facedown.engine.cosmic.cards import COMPROMISE
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Power


class Pacifist(Power):
    rule = "Wins if its five is the only one with a Compromise."
    when = steps(5)

    def wins_outright(self, hand: Hand, player: Player) -> bool:
        return [each for each in hand.live if COMPROMISE in (each.five or ())] == [player]
