"""The powers, one to a file. A new file here is a new power."""

from facedown.engine.cosmic.units import Power, discover

POWERS = discover(__name__, __path__, Power)
