"""Finds and imports the games of installed packages. This is the engine's only I/O."""

import inspect
import re
from collections import defaultdict
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from facedown.engine.game import Game

GROUP = "facedown.games"
MOST_SEATS = 24

is_game_name = re.compile(r"[a-z][a-z0-9-]{0,31}").fullmatch

_REQUIRED = ("name", "title", "summary", "seat_counts", "lexicon", "options_type", "setup_type")


class BrokenPlugin(Exception):
    """An installed game cannot be hosted. The message is for whoever installed it."""


def installed() -> dict[str, list[EntryPoint]]:
    """The entry points that claim each name. It imports none of them."""
    claims = defaultdict(list)
    for point in sorted(entry_points(group=GROUP), key=lambda point: (point.name, point.value)):
        claims[point.name].append(point)
    return dict(claims)


def load(name: str, claims: list[EntryPoint]) -> type[Game[Any, Any]]:
    """Of two claims neither wins: a table played by one's rules would break under the other's."""
    if len(claims) > 1:
        packages = " and ".join(map(package_of, claims))
        raise BrokenPlugin(f"The packages {packages} each have a game named {name}. Uninstall all but one.")
    try:
        game = claims[0].load()
        fault = _fault_of(game, name)
    except (Exception, SystemExit) as error:  # importing runs the package's code
        fault = f"it raised {error!r}"
    if fault:
        raise BrokenPlugin(
            f"The game {name} of the package {package_of(claims[0])} cannot be loaded: {fault}."
        )
    checked: type[Game[Any, Any]] = game
    return checked


def package_of(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module


def _fault_of(game: Any, name: str) -> str:
    if not (isinstance(game, type) and issubclass(game, Game)):
        return "it is not a subclass of facedown.engine.Game"
    if missing := [each for each in _REQUIRED if not hasattr(game, each)]:
        return f"it does not set {', '.join(missing)}"
    if inspect.isabstract(game):
        return f"it does not define {', '.join(sorted(game.__abstractmethods__))}"
    if game.name != name:
        return f"its class calls it {game.name!r}"
    if not is_game_name(name):
        return "a name is up to 32 lower-case letters, digits and hyphens, and begins with a letter"
    if not game.seat_counts or not 1 <= game.seat_counts[0] <= game.seat_counts[-1] <= MOST_SEATS:
        return f"its seat_counts must be a range within 1 to {MOST_SEATS}"
    for preset in ("", *game.presets):
        options = game.read_options({}, preset)
        if game.read_options(options.model_dump(mode="json")) != options:  # as a log stores them
            return "its options change when they are written as JSON and read back"
    game.options_type.model_json_schema()
    return ""
