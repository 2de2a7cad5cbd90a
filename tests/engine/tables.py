"""Seeded random play at a varied set of tables, for the checks that every game must pass."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

from facedown import testing
from facedown.engine import Generator, LegalMove, Seat
from facedown.engine.cosmic.edicts import EDICTS
from facedown.engine.cosmic.powers import POWERS
from facedown.engine.games import BUILT_IN, AnyGame
from facedown.engine.sampling import random_move

LONGEST_GAME = 20_000  # moves


@dataclass(frozen=True)
class Table:
    game: str
    seats: int
    options: dict = field(default_factory=dict)
    preset: str = ""

    def __str__(self) -> str:
        options = (
            f"{key}={next(iter(v)) if isinstance(v, list | dict) else v}" for key, v in self.options.items()
        )
        return "-".join(filter(None, [self.game, str(self.seats), self.preset, *options]))

    def for_suite(self) -> testing.Table:
        return testing.Table(self.seats, self.options, self.preset)

    def new(self, seed: int, game_type: type[AnyGame] | None = None) -> AnyGame:
        """A game that has not started."""
        game_type = game_type or BUILT_IN[self.game]
        options = game_type.read_options(self.options, self.preset)
        return game_type(self.seats, options, Generator(f"{self} {seed}".encode()))

    def started(self, seed: int, game_type: type[AnyGame] | None = None) -> AnyGame:
        game = self.new(seed, game_type)
        game.start()
        return game


QUARTERS = [list(POWERS)[start::4] for start in range(4)]  # so that every power is at some table
SMALL_DECK = dict.fromkeys(EDICTS, 1) | {"6": 4, "8": 3, "C": 4}

VARIANTS = {
    "cockroach": [
        Table("cockroach", 4, {"deck": "jokers", "losing_count": 2}),
        Table("cockroach", 3, {"deck": "creatures", "losing_count": 8}),
        Table("cockroach", 5, {"lead": "taker", "losing_count": 3}),
        Table("cockroach", 7, {"empty_hand": "lose", "deck": "creatures"}),
    ],
    "cosmic": [
        *(Table("cosmic", len(some), {"powers": some, "hands": 2, "max_bet": 6}) for some in QUARTERS),
        Table("cosmic", 3, {"hands": 4, "chips": 7, "ante": 3, "revisions": 0}),
        Table("cosmic", 3, {"hands": 3, "ante": 0, "min_bet": 5, "deck": SMALL_DECK}),
        Table("cosmic", 4, {"hands": 3, "max_bet": 6, "redeal_powers": True}),
        Table("cosmic", 3, {"hands": 2, "handicap": dict.fromkeys(QUARTERS[0], 40) | {"aura": -9}}),
    ],
}
SHORT = {"cosmic": {"hands": 2}}

TABLES = [
    table
    for name, game in BUILT_IN.items()
    for table in (
        Table(name, game.seat_counts[0], SHORT.get(name, {})),
        Table(name, game.seat_counts[-1], SHORT.get(name, {})),
        *(Table(name, 4, SHORT.get(name, {}), preset) for preset in game.presets),
        *VARIANTS[name],
    )
]


def random_turns(game: AnyGame, random: Random) -> Iterator[tuple[Seat, LegalMove]]:
    """A waiting seat and a legal move, for the caller to play, until the game is over."""
    for _ in range(LONGEST_GAME):
        if game.over:
            return
        seat = random.choice(list(game.waiting))
        prompt = game.prompt(seat)
        choices = prompt.choices
        if random.random() < 0.8:  # uniform play folds too soon to reach the late phases
            choices = [each for each in choices if each.verb not in ("fold", "bet", "raise")] or choices
        move = prompt.default if random.random() < 0.1 else random_move(choices, random.randrange)
        yield seat, game.check(seat, move)
    raise AssertionError(f"The game has not ended after {LONGEST_GAME} moves.")
