from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.units import Edict


class FlareZap(Edict):
    rule = "It cancels a Flare, and this game has no Flares, so it is only ever a zero."
    when = steps(1, 5)
