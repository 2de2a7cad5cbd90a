"""The built-in bots, by game and name."""

from facedown.bots.situation import Bot, Situation
from facedown.engine import Move
from facedown.engine.sampling import random_move


def random_bot(situation: Situation) -> Move:
    return random_move(situation.prompt.choices, situation.random.randrange)


def bot_names(game: str) -> list[str]:
    """The default comes first."""
    return ["random"]


def bot_named(game: str, name: str) -> Bot:
    """Raises KeyError for a name that is not in `bot_names`."""
    return {"random": random_bot}[name]
