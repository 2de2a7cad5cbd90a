from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import When
from facedown.engine.cosmic.units import Power


class Symbiote(Power):
    rule = (
        "Starts the game with twice the chips. If powers are dealt each hand, each of its chips counts as "
        "two instead."
    )
    when = When("the game's set-up", frozenset())

    def starting_chips(self, chips: int) -> int:
        return 2 * chips

    def chip_worth(self, hand: Hand, credit: int) -> int:
        return 2 * credit if hand.options.redeal_powers else credit
