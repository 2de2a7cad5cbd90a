"""The games that Facedown hosts, by name: the built-in ones, and those of installed packages."""

from collections.abc import Iterator, MutableMapping
from functools import cached_property
from importlib.metadata import EntryPoint
from threading import RLock
from typing import Any, Self, TypeAlias

from facedown.engine import plugins
from facedown.engine.choices import shown
from facedown.engine.cockroach import Cockroach
from facedown.engine.cosmic import Cosmic
from facedown.engine.errors import BadSetup
from facedown.engine.game import Game

AnyGame: TypeAlias = Game[Any, Any]

BUILT_IN: dict[str, type[AnyGame]] = {game.name: game for game in (Cockroach, Cosmic)}


class Games(MutableMapping[str, type[AnyGame]]):
    """A package's game is imported once, when it is first named or all games are listed.

    So importing Facedown, or folding a table of a built-in game, runs no plug-in's code.
    """

    def __init__(self) -> None:
        self._games = dict(BUILT_IN)
        self._faults: dict[str, str] = {}
        self._loading = RLock()

    def __getitem__(self, name: str) -> type[AnyGame]:
        if name not in self._games:
            self._load(name)
        return self._games[name]

    def __setitem__(self, name: str, game: type[AnyGame]) -> None:
        self._games[name] = game

    def __delitem__(self, name: str) -> None:
        del self._games[name]

    def __iter__(self) -> Iterator[str]:
        self._load_all()
        return iter(sorted(self._games, key=lambda name: (name not in BUILT_IN, name)))

    def __len__(self) -> int:
        self._load_all()
        return len(self._games)

    def __repr__(self) -> str:
        return repr(self.copy())

    # In version 1, GAMES was a dict.

    def copy(self) -> dict[str, type[AnyGame]]:
        return dict(self)

    def __or__(self, other: dict[str, type[AnyGame]]) -> dict[str, type[AnyGame]]:
        return self.copy() | other

    def __ror__(self, other: dict[str, type[AnyGame]]) -> dict[str, type[AnyGame]]:
        return other | self.copy()

    def __ior__(self, other: dict[str, type[AnyGame]]) -> Self:
        self.update(other)
        return self

    # Installed games

    def faults(self) -> dict[str, str]:
        """Why each installed game that is not hosted was left out, by the name that it claims."""
        self._load_all()
        return dict(self._faults)

    def fault_of(self, name: str) -> str:
        self._load(name)
        return self._faults.get(name, "")

    @cached_property
    def _unloaded(self) -> dict[str, list[EntryPoint]]:
        return plugins.installed()

    def _load_all(self) -> None:
        for name in list(self._unloaded):
            self._load(name)

    def _load(self, name: str) -> None:
        with self._loading:
            claims = self._unloaded.pop(name, [])
            if name in BUILT_IN:
                if others := [each for each in map(plugins.package_of, claims) if each != "facedown"]:
                    packages = " and ".join(others)
                    self._faults[name] = (
                        f"The game {name} of {packages} is left out: a built-in game has that name."
                    )
            elif claims:
                try:
                    self._games.setdefault(name, plugins.load(name, claims))
                except plugins.BrokenPlugin as fault:
                    self._faults[name] = str(fault)


GAMES = Games()


def game_named(name: str) -> type[AnyGame]:
    if name not in GAMES:
        known = ", ".join(GAMES)
        raise BadSetup(GAMES.fault_of(name) or f"There is no game {shown(name)}. The games: {known}.")
    return GAMES[name]
