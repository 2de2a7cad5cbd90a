from facedown.engine.cosmic.phases import When
from facedown.engine.cosmic.units import Power


class Symbiote(Power):
    rule = "Starts the game with twice the chips."
    when = When("the game's set-up", frozenset())

    def starting_chips(self, chips: int) -> int:
        return 2 * chips
