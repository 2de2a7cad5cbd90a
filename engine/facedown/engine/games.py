"""The games that Facedown hosts, by name."""

from typing import Any, TypeAlias

from facedown.engine.choices import shown
from facedown.engine.cockroach import Cockroach
from facedown.engine.cosmic import Cosmic
from facedown.engine.errors import BadSetup
from facedown.engine.game import Game

AnyGame: TypeAlias = Game[Any, Any]

GAMES: dict[str, type[AnyGame]] = {game.name: game for game in (Cockroach, Cosmic)}


def game_named(name: str) -> type[AnyGame]:
    if name not in GAMES:
        raise BadSetup(f"There is no game {shown(name)}. The games: {', '.join(GAMES)}.")
    return GAMES[name]
