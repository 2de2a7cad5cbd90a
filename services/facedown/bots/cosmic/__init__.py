"""The bots of Cosmic Poker. Start reading at `trained.py` and `moves.py`."""

from facedown.bots.cosmic.beginner import easy
from facedown.bots.cosmic.simple import all_in, caller
from facedown.bots.cosmic.trained import strong
from facedown.bots.situation import Bot

BOTS: dict[str, Bot] = {"strong": strong, "easy": easy, "caller": caller, "all-in": all_in}
