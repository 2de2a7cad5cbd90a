"""Trials in alternation, so that a slow spell of the machine falls on every side alike."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from statistics import median

from bench.reports import progress
from bench.trials import Figures

Trials = Mapping[str, Callable[[], Figures]]
Results = dict[str, list[Figures]]  # each trial's figures, round by round


def alternate(trials: Trials, rounds: int, budget: float = math.inf) -> Results:
    """Every other round runs backwards. None but the first is begun if it would overrun `budget` seconds."""
    results: Results = {name: [] for name in trials}
    began = time.monotonic()
    for done in range(rounds):
        if done and (time.monotonic() - began) * (done + 1) / done > budget:
            progress(f"There is no time for round {done + 1}.")
            break
        for name in reversed(results) if done % 2 else results:
            progress(f"round {done + 1} of {rounds}: {name}")
            results[name].append(trials[name]())
    return results


def medians(results: Mapping[str, Sequence[Figures]]) -> dict[str, Figures]:
    return {
        name: {key: median(figures[key] for figures in rounds) for key in rounds[0]}
        for name, rounds in results.items()
    }
