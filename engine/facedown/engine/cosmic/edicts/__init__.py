"""The Edicts, one to a file. Each is also a face in `cards`."""

from facedown.engine.cosmic.units import Edict, discover

EDICTS = discover(__name__, __path__, Edict)
