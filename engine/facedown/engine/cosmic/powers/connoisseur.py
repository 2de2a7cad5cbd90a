from facedown.engine.cosmic.phases import When
from facedown.engine.cosmic.units import Power


class Connoisseur(Power):
    rule = "Is dealt up to 16 cards, and gets two for each discard in the draw."
    when = When("steps 1 and 3", frozenset({"opening", "draw"}))

    def deal_size(self, cards: int) -> int:
        return 2 * cards

    def draw_rate(self, cards: int) -> int:
        return 2 * cards
