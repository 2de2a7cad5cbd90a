"""Facedown, boardgame.io and the empty server on one workload, and the rules alone."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bench import build
from bench.loads import Workload
from bench.reports import Rows, progress
from bench.rounds import Results, alternate, medians
from bench.rules import RULES
from bench.sides import SIDES
from bench.targets import TARGETS
from bench.trials import Figures, Timing, trial

BUSY_CPU = 0.9  # of its core: above this, a load client may have held its server back


@dataclass(frozen=True)
class Effort:
    rounds: int
    many_tables: Timing
    one_table: Timing
    rules_seconds: float
    budget: float = math.inf  # seconds


QUICK = Effort(3, Timing(1.5, 4, 2), Timing(1, 1, 1), 1, budget=285)
FULL = Effort(5, Timing(5, 15, 6), Timing(3, 3, 4), 3)


def compare(effort: Effort) -> Results:
    began = time.monotonic()
    progress("Building the load clients.")
    build.load_client()
    build.boardgame()
    trials: dict[str, Callable[[], Figures]] = {}
    for name in SIDES:
        trials[name] = partial(_trial, name, Workload(), effort.many_tables)
    for name in ("facedown-streams", "boardgame-flatfile"):
        trials[f"{name}, one table"] = partial(_trial, name, Workload(tables=1), effort.one_table)
    for name, playouts in RULES.items():
        trials[name] = partial(playouts, effort.rules_seconds)
    return alternate(trials, effort.rounds, effort.budget - (time.monotonic() - began))


def _trial(name: str, workload: Workload, timing: Timing) -> Figures:
    with SIDES[name]() as side:
        figures = trial(side, workload, timing)
    if figures["load_busy"] > BUSY_CPU:
        progress(f"The load client used {figures['load_busy']:.0%} of its core, so it may have set the rate.")
    return figures


def tables(results: Results) -> dict[str, Rows]:
    middle = medians(results)
    return {
        "targets": {target.measure: target.judged(results) for target in TARGETS},
        "sides": {name: figures for name, figures in sorted(middle.items()) if name not in RULES},
        "rules": {name: middle[name] for name in RULES},
    }
