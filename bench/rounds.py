"""Trials in alternation, so that a slow spell of the machine falls on every side alike."""

from collections.abc import Callable, Mapping, Sequence
from statistics import median

from bench.reports import progress
from bench.trials import Figures

Trials = Mapping[str, Callable[[], Figures]]
Results = dict[str, list[Figures]]  # each trial's figures, round by round


def alternate(trials: Trials, rounds: int) -> Results:
    """Every other round runs backwards."""
    results: Results = {name: [] for name in trials}
    for done in range(rounds):
        for name in reversed(results) if done % 2 else results:
            progress(f"round {done + 1} of {rounds}: {name}")
            results[name].append(trials[name]())
    return results


def medians(results: Mapping[str, Sequence[Figures]]) -> dict[str, Figures]:
    return {
        name: {key: median(figures[key] for figures in rounds) for key in rounds[0]}
        for name, rounds in results.items()
    }
