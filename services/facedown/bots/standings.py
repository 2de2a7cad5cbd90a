"""How each bot and each power fared, with 95% confidence intervals."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean

from facedown.bots.match import Finish, Outcome

Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class Estimate:
    """`low` and `high` are None when the games are too few to say."""

    mean: float
    low: float | None
    high: float | None


@dataclass(frozen=True, slots=True)
class Standing:
    """For one seat of this name, over the `games` in which it played."""

    name: str
    games: int
    rate: Estimate
    chips: Estimate | None


@dataclass(frozen=True, slots=True)
class Standings:
    """Best first."""

    measure: str
    bots: list[Standing]
    powers: list[Standing]


def wilson(successes: float, trials: int) -> Estimate:
    """Wilson's score interval. Shared successes vary less than whole ones, so for them it errs wide."""
    rate, padded = successes / trials, trials + Z * Z
    centre = (successes + Z * Z / 2) / padded
    reach = Z * sqrt(max(0, trials * rate * (1 - rate)) + Z * Z / 4) / padded
    return Estimate(rate, max(0.0, centre - reach), min(1.0, centre + reach))


@dataclass(slots=True)
class _Tally:
    """Seats at one table are not independent, so a game is one sample: the mean of the name's seats."""

    games: int = 0
    score: float = 0
    chips: float = 0
    squares: float = 0
    has_chips: bool = False

    def add(self, finishes: list[Finish]) -> None:
        self.games += 1
        self.score += fmean(each.score for each in finishes)
        if stacks := [each.chips for each in finishes if each.chips is not None]:
            self.has_chips = True
            self.chips += fmean(stacks)
            self.squares += fmean(stacks) ** 2

    def mean_chips(self) -> Estimate:
        mean = self.chips / self.games
        if self.games == 1:
            return Estimate(mean, None, None)
        reach = Z * sqrt(max(0, self.squares / self.games - mean * mean) / (self.games - 1))
        return Estimate(mean, mean - reach, mean + reach)


def standings(outcomes: Iterable[Outcome]) -> Standings:
    bots: dict[str, _Tally] = defaultdict(_Tally)
    powers: dict[str, _Tally] = defaultdict(_Tally)
    measure = ""
    for outcome in outcomes:
        measure = outcome.measure
        for bot in dict.fromkeys(each.bot for each in outcome.finishes):
            bots[bot].add([each for each in outcome.finishes if each.bot == bot])
        for each in outcome.finishes:
            if each.power:
                powers[each.power].add([each])
    return Standings(measure, _ranked(bots, measure), _ranked(powers, measure))


def _ranked(tallies: Mapping[str, _Tally], measure: str) -> list[Standing]:
    rows = [
        Standing(
            name, each.games, wilson(each.score, each.games), each.mean_chips() if each.has_chips else None
        )
        for name, each in sorted(tallies.items())
    ]
    return sorted(rows, key=lambda row: row.rate.mean, reverse=measure == "first")
