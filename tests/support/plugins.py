"""Games installed as pip would leave them: a folder of metadata on the path."""

from contextlib import contextmanager
from pathlib import Path

from facedown.engine.games import GAMES, Games

EXAMPLE = Path(__file__).parents[2] / "examples/liars-dice"
LIARS_DICE = {"liars-dice": "liars_dice:LiarsDice"}


class Site:
    """A site-packages of one test's own, for this process and for those that it starts."""

    def __init__(self, folder, monkeypatch):
        self.folder = folder
        folder.mkdir()
        (folder / "liars_dice").symlink_to(EXAMPLE / "liars_dice")
        monkeypatch.syspath_prepend(folder)
        monkeypatch.setenv("PYTHONPATH", str(folder))
        self._monkeypatch = monkeypatch

    def install(self, package, games):
        """`games` has each name's entry point. This process then looks for games afresh."""
        (info := self.folder / f"{package.replace('-', '_')}-1.0.dist-info").mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
        points = "".join(f"{name} = {point}\n" for name, point in games.items())
        (info / "entry_points.txt").write_text(f"[facedown.games]\n{points}")
        self._monkeypatch.syspath_prepend(self.folder)  # which drops the importer's caches
        self._monkeypatch.setattr(GAMES, "__dict__", vars(Games()))


@contextmanager
def without(name):
    """As in a process that has no such game."""
    game = GAMES.pop(name)
    try:
        yield
    finally:
        GAMES[name] = game
