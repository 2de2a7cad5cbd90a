"""One game of seeded random play, which can be written out as a scenario."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import tomli_w

from facedown.engine import Generator, IllegalMove, LegalMove, Move, Seat, Step
from facedown.engine.games import AnyGame
from facedown.engine.sampling import fill
from facedown.testing.tables import Table

LONGEST_GAME = 20_000  # moves
CLOSELY_WATCHED = 100  # moves; after these, costly checks thin out


class GameFault(AssertionError):
    """The game breaks a contract of `Game`."""


class EndlessGame(GameFault):
    pass


class Playout:
    """Stops after `most_moves`, unless that is the most that any game may take."""

    def __init__(
        self, game_type: type[AnyGame], table: Table, seed: str, most_moves: int = LONGEST_GAME
    ) -> None:
        self.game_type, self.table, self.seed, self.most_moves = game_type, table, seed, most_moves
        self.random = Random(seed)
        self.hands: Sequence[str] = ()
        self.lines: list[str] = []
        self.tally: Counter[str] = Counter()  # what the check has covered
        # Each game favours other verbs: with equal odds, one such as "fold" would cut nearly all short.
        self._weights = {verb: self.random.choice([1, 5, 25]) for verb in game_type.lexicon.verbs}

    def new(self) -> AnyGame:
        """The playout's game once more, not yet started."""
        options = self.game_type.read_options(self.table.options, self.table.preset)
        generator = Generator(hashlib.sha256(self.seed.encode()).digest())
        return self.game_type(self.table.seats, options, generator)

    def start(self, hands: Sequence[str] = ()) -> Step:
        self.game, self.hands, self.lines = self.new(), hands, []
        return self.game.start(self.game.setup_type(hands=list(hands)) if hands else None)

    def turns(self, defaults: bool = False) -> Iterator[tuple[Seat, LegalMove]]:
        """A waiting seat and a legal move, for the caller to `play`, until the game is over."""
        while not self.game.over:
            if len(self.lines) >= LONGEST_GAME:
                raise EndlessGame(f"It has not ended after {LONGEST_GAME:,} moves. These are its first.")
            if len(self.lines) >= self.most_moves:
                return
            seat = self.random.choice(list(self.game.waiting))
            prompt = self.game.prompt(seat)
            require(prompt.choices, f"{seat} is asked for a move, but has no choice.")
            if defaults or self.random.random() < 0.1:
                move = prompt.default
            else:
                weights = [self._weights.get(choice.verb, 1) for choice in prompt.choices]
                move = fill(self.random.choices(prompt.choices, weights)[0], self.random.randrange)
            yield seat, self.legal(seat, move)

    def legal(self, seat: Seat, move: Move) -> LegalMove:
        try:
            return self.game.check(seat, move)
        except IllegalMove as refusal:
            raise GameFault(f"{seat} is offered {move}, but it is refused: {refusal}") from None

    def play(self, seat: Seat, move: LegalMove) -> Step:
        self.lines.append(f"{seat} {move.text}")
        self.tally["moves"] += 1
        return self.game.play(seat, move)

    def is_watched(self) -> bool:
        """Whether a costly check is due at this move."""
        return self.random.randrange(len(self.lines) + 1) < CLOSELY_WATCHED

    def wild_move(self, seat: Seat) -> Move | str:
        """A move that may well be illegal: any verb, or a legal move with one word changed."""
        game, random = self.game, self.random
        if seat not in game.waiting or random.random() < 0.3:
            verb = random.choice(game.lexicon.verbs)
            return verb if random.randrange(2) else Move(verb)
        move = fill(random.choice(game.prompt(seat).choices), random.randrange)
        words = self.legal(seat, move).text.split()
        strays = [game.seats, game.lexicon.names or ["zork"], ["p99", "0", "4", "40", "999999", "zork"]]
        place = random.randint(1, len(words))
        words[place : place + random.randrange(2)] = [random.choice(random.choice(strays))]
        return " ".join(words)

    def scenario(self) -> str:
        """The game so far, for `facedown replay`."""
        keys: dict[str, Any] = {
            "game": self.game_type.name,
            "seats": self.table.seats,
            "preset": self.table.preset,
            "seed": self.seed,
            "hands": list(self.hands),
            "moves": self.lines,
            "options": {name: value for name, value in self.table.options.items() if value is not None},
        }
        return tomli_w.dumps({key: value for key, value in keys.items() if value})


def require(holds: object, fault: str) -> None:
    if not holds:
        raise GameFault(fault)
