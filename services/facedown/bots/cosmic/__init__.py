"""The bots of Cosmic Poker. Start reading at `strong`."""

from facedown.bots.cosmic.beginner import easy
from facedown.bots.cosmic.simple import all_in, caller
from facedown.bots.cosmic.strong import strong
from facedown.bots.situation import Bot

BOTS: dict[str, Bot] = {"strong": strong, "easy": easy, "caller": caller, "all-in": all_in}
