"""The games that this worker offers, and the installed ones that it cannot."""

import structlog

from facedown.bots.builtin import bot_names, bots_fault
from facedown.engine.games import GAMES
from facedown.v1.games_pb2 import Game
from facedown.wire.tables import game_message
from facedown.worker import metrics

logger = structlog.get_logger()


def load_games() -> None:
    """Import every game and its bots now, so that no move waits for that, and report those that fail."""
    faults = [*GAMES.faults().items(), *((name, bots_fault(name)) for name in GAMES)]
    faults = [(name, fault) for name, fault in faults if fault]
    for name, fault in faults:
        logger.error("a plug-in is broken", game=name, why=fault)
    metrics.BROKEN_PLUGINS.set(len(faults))


def game_messages() -> list[Game]:
    messages = []
    for name, game in GAMES.items():
        try:
            messages.append(game_message(game, bot_names(name)))
        except Exception as error:  # one game must not empty the lobby
            logger.error("a game cannot be described", game=name, exc_info=error)
    return messages
