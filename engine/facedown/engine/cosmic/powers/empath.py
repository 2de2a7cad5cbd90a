from fractions import Fraction

from facedown.engine.cosmic.cards import COMPROMISE
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Power


class Empath(Power):
    rule = (
        "With a Compromise in its five, half of each pot is split equally and the rest stays for the next "
        "hand."
    )
    when = steps(5)

    def truce(self, player: Player) -> Fraction | None:
        return Fraction(1, 2) if COMPROMISE in (player.five or ()) else None
