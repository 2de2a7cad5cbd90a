"""What training needs to know of a game."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, TypeAlias

import numpy as np

from training.journal import FIXED, MOST_SEATS, SIMPLE, Journal, new_journal
from training.networks import Array, Networks

# A simple policy, as a number for each of its traits. A trait that is left out is 0.
Style: TypeAlias = Mapping[str, float]


@cache
def load_style(file: Path) -> Style:
    return dict(json.loads(file.read_bytes()))


class Schedule(NamedTuple):
    """A pair is the value at the start and at the end."""

    steps: int
    rate: tuple[float, float]  # of learning
    mixing: tuple[float, float]  # how much it mixes its moves: a reward for that, or a share of slips
    memory: float = 1 / 16  # the share of the steps over which the weights are averaged

    def at(self, step: int) -> tuple[float, float]:
        rate, mixing = (a * (b / a) ** (step / self.steps) for a, b in (self.rate, self.mixing))
        return rate, mixing


class Tables(NamedTuple):
    """A batch of games. All but `seats` and `varied` are by game and seat."""

    seats: Array
    varied: Array  # whether the options are drawn at random, or are the defaults
    players: Array  # LEARNING, FIXED or SIMPLE
    styles: Array  # of the SIMPLE seats
    results: Array  # the model fills in who came first or, in a game that has only a loser, who lost


@dataclass(frozen=True)
class TrainedGame:
    name: str
    play: Callable[[Tables, Journal, Array, np.random.Generator], None]  # the model
    modules: Sequence[ModuleType]  # whose functions the model calls
    sign: int  # 1 if a result is a win, and -1 if it is a loss
    least_seats: int
    networks: Callable[[], Networks]  # makes them, with every weight at zero
    position_features: int
    traits: Mapping[str, tuple[float, float]]  # the least and the most of each
    yardsticks: Mapping[str, Style]  # the built-in simple bots, as styles
    tricks: Mapping[str, Style]  # well-known ways to beat a bot, from which a search starts
    strategy_file: Path
    schedule: Schedule  # of self-play
    learner_schedule: Schedule  # of a seat that learns to exploit the strategy
    rare: float = 0  # the bot never takes an option that is less likely than this, next to the likeliest
    deals: Callable[[], Array] = lambda: np.zeros(0)  # for a model that does not deal its own cards
    batch: int = 200  # games that are played between two steps of learning

    def run(self, tables: Tables, journal: Journal, random: np.random.Generator) -> None:
        self.play(tables, journal, self.deals(), random)

    @property
    def best_simple_file(self) -> Path:
        return Path(__file__).with_name(self.name) / "best_simple.json"

    @property
    def learner_file(self) -> Path:
        return self.best_simple_file.with_name("learner" + self.strategy_file.suffix)

    def strategy(self) -> Networks:
        networks = self.networks()
        networks.load(self.strategy_file)
        return networks

    def journal(self, learning: Networks, fixed: Networks) -> Journal:
        weights = np.stack([learning.weights, fixed.weights])
        return new_journal(self.batch, weights, learning.shapes, self.position_features, self.rare)

    def tables(self) -> Tables:
        """Four FIXED seats at each, with default options."""
        shape = (self.batch, MOST_SEATS)
        styles = np.zeros(shape, [(trait, float) for trait in self.traits])
        return Tables(
            np.full(self.batch, 4), np.zeros(self.batch, bool), np.full(shape, FIXED), styles, np.zeros(shape)
        )

    def seat_style(self, tables: Tables, where: tuple[int | Array, int | Array], style: Style) -> None:
        """Seats a simple policy at `where`, which is games and seats."""
        tables.players[where] = SIMPLE
        tables.styles[where] = tuple(style.get(trait, 0.0) for trait in self.traits)
