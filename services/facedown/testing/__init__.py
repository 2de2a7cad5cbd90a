"""The suite that every game must pass, for `facedown check-game` and for a game's own tests."""

from facedown.testing.playouts import GameFault
from facedown.testing.suite import CHECKS, Finding, check_game, findings
from facedown.testing.tables import Table

__all__ = ["CHECKS", "Finding", "GameFault", "Table", "check_game", "findings"]
