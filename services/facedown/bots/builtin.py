"""The built-in bots, by game and name."""

from facedown.bots import cockroach, cosmic
from facedown.bots.situation import Bot, Situation
from facedown.engine import Move
from facedown.engine.sampling import random_move


def random_bot(situation: Situation) -> Move:
    return random_move(situation.prompt.choices, situation.random.randrange)


_OWN: dict[str, dict[str, Bot]] = {
    "cockroach": cockroach.BOTS,
    "cosmic": cosmic.BOTS,
}


def bot_names(game: str) -> list[str]:
    """The default comes first."""
    return list(_bots(game))


def bot_named(game: str, name: str) -> Bot:
    """Raises KeyError for a name that is not in `bot_names`."""
    return _bots(game)[name]


def _bots(game: str) -> dict[str, Bot]:
    return {**_OWN.get(game, {}), "random": random_bot}
