"""The bots that a host can seat, by game and name: those that the game brings, and `random`."""

from functools import cache
from pkgutil import resolve_name

from facedown.bots.situation import Bot, Situation
from facedown.engine import Move
from facedown.engine.games import GAMES
from facedown.engine.sampling import random_move


def random_bot(situation: Situation) -> Move:
    return random_move(situation.prompt.choices, situation.random.randrange)


def bot_names(game: str) -> list[str]:
    """The default comes first."""
    return list(_bots(game))


def bot_named(game: str, name: str) -> Bot:
    """Raises KeyError for a name that is not in `bot_names`."""
    return _bots(game)[name]


def bots_fault(game: str) -> str:
    """Why the game's own bots did not load, which leaves it with `random` alone. Empty if they did."""
    return _own_bots(GAMES[game].bots_path)[1]


def _bots(game: str) -> dict[str, Bot]:
    own, _ = _own_bots(GAMES[game].bots_path if game in GAMES else "")
    return {**own, "random": random_bot}


@cache
def _own_bots(path: str) -> tuple[dict[str, Bot], str]:
    try:
        return dict(resolve_name(path)) if path else {}, ""
    except (Exception, SystemExit) as error:  # importing runs the package's code
        return {}, f"The bots at {path} cannot be loaded: {error!r}."
