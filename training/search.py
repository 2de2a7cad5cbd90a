"""The search for the simple policy that does best against three strong bots, by evolution in the model."""

from collections.abc import Sequence

import numpy as np

from training.game import Style, TrainedGame
from training.networks import Networks


class Search:
    def __init__(self, game: TrainedGame, strategy: Networks, seed: int) -> None:
        self.game, self.random = game, np.random.default_rng(seed)
        self.journal = game.journal(strategy, strategy)

    def rate(self, style: Style, games: int, seats: int = 1) -> float:
        """The mean result of a seat of this style, when it has this many of the four seats."""
        total, batches, rows = 0.0, max(1, games // self.game.batch), np.arange(self.game.batch)
        for _ in range(batches):
            tables = self.game.tables()
            for seat in range(seats):
                self.game.seat_style(tables, (rows, (rows + seat) % 4), style)
            self.journal.used[:] = 0
            self.game.run(tables, self.journal, self.random)
            total += sum(tables.results[rows, (rows + seat) % 4].mean() for seat in range(seats)) / seats
        return total / batches

    def best(self, styles: Sequence[Style], keep: int, games: int) -> list[tuple[float, Style]]:
        rated = [(self.rate(style, games), style) for style in styles]
        return sorted(rated, key=lambda each: -self.game.sign * each[0])[:keep]

    def evolve(self, start: Sequence[Style], generations: int, size: int) -> list[tuple[float, Style]]:
        """The best few, best first. Each generation is sifted on one batch, and its best fifth on five."""
        styles = [*start, *(random_style(self.game, self.random) for _ in range(2 * size))]
        leaders: list[tuple[float, Style]] = []
        for _ in range(generations):
            sifted = self.best(styles, size // 5, self.game.batch) + leaders
            leaders = self.best([style for _, style in sifted], max(2, size // 10), 5 * self.game.batch)
            styles = [self._child([style for _, style in leaders]) for _ in range(size)]
        return leaders

    def _child(self, parents: Sequence[Style]) -> Style:
        mother, father = (parents[place] for place in self.random.integers(len(parents), size=2))
        child = {}
        for trait, (least, most) in self.game.traits.items():
            value = (mother if self.random.random() < 0.7 else father).get(trait, 0.0)
            if self.random.random() < 0.25:
                value += self.random.normal(0, 0.3) * (most - least)
            child[trait] = round(min(most, max(least, value)), 2)
        return child


def random_style(game: TrainedGame, random: np.random.Generator) -> Style:
    """Each trait is often at an end of its range, or off, since pure habits are the simplest policies."""
    style = {}
    for trait, (least, most) in game.traits.items():
        values = (least, most, max(least, 0), random.uniform(least, most), random.uniform(least, most))
        style[trait] = round(float(values[random.integers(len(values))]), 2)
    return style
