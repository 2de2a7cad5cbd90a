from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Power


class Macron(Power):
    rule = "Before the draw each of its chips counts as four, and it may bet or call but not raise."
    when = steps(1, 3)

    def chip_worth(self, hand: Hand, credit: int) -> int:
        return 4 * credit if hand.phase in self.when.phases else credit

    def forbids(self, hand: Hand, player: Player, verb: str) -> str | None:
        if verb == "raise" and hand.phase in self.when.phases:
            return "Macron cannot raise before the draw."
        return None
