from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.units import Power


class AntiMatter(Power):
    rule = "The lowest five wins."
    when = steps(5)
    title = "Anti-Matter"

    def plays_low(self) -> bool:
        return True
