"""Asking a built-in bot what it would do in a scenario."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from facedown.bots import Situation, bot_named
from facedown.engine import Happening, Seat
from facedown.engine.games import AnyGame
from facedown.engine.happenings import seen_by
from facedown.engine.scenario import Replay


def situation(game: AnyGame, seat: Seat, story: Sequence[Happening], random: Random) -> Situation:
    options = game.options.model_dump(mode="json")
    return Situation(
        game.name, options, seat, game.view(seat), game.prompt(seat), seen_by(seat, story), random
    )


def answers(replay: Replay, seat: Seat, bot: str = "strong", seeds: int = 100) -> Counter[str]:
    """The bot's moves, in the notation, over so many seeds."""
    game = replay.game
    asked = (situation(game, seat, replay.happenings, Random(seed)) for seed in range(seeds))
    return Counter(game.check(seat, bot_named(game.name, bot)(each)).text for each in asked)
