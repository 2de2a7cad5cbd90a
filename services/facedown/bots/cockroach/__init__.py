"""The bots of Cockroach Poker."""

from facedown.bots.cockroach.beginner import easy
from facedown.bots.cockroach.trained import strong
from facedown.bots.situation import Bot

BOTS: dict[str, Bot] = {"strong": strong, "easy": easy}
