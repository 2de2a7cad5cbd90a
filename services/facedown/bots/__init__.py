"""Bots: the interface that any bot implements, and the built-in ones."""

from facedown.bots.builtin import bot_named, bot_names
from facedown.bots.situation import MEMORY, Bot, Situation

__all__ = ["MEMORY", "Bot", "Situation", "bot_named", "bot_names"]
