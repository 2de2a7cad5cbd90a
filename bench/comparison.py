"""Facedown, boardgame.io and the empty server on one workload, and the rules alone."""

from dataclasses import dataclass
from functools import partial

from bench import build
from bench.lineup import GROUPS
from bench.reports import Rows, progress
from bench.rounds import Results, alternate, medians
from bench.rules import RULES
from bench.targets import TARGETS
from bench.turns import Schedule, in_turns

BUSY_CPU = 0.9  # of its core: above this, a load client may have held its server back


@dataclass(frozen=True)
class Effort:
    rounds: int
    schedule: Schedule
    rules_seconds: float


QUICK = Effort(3, Schedule(3, 8, 2), 0.5)
FULL = Effort(5, Schedule(5, 20, 4), 1)


def compare(effort: Effort) -> Results:
    progress("Building the load clients.")
    build.load_client()
    build.boardgame()
    results: Results = {}
    for group in GROUPS:
        results |= in_turns(group, effort.schedule, effort.rounds)
    for name, figures in medians(results).items():
        if figures["load_busy"] > BUSY_CPU:
            progress(
                f"The load of {name} used {figures['load_busy']:.0%} of its core, and may have set the rate."
            )
    rules = {name: partial(playouts, effort.rules_seconds) for name, playouts in RULES.items()}
    return results | alternate(rules, effort.rounds)


def tables(results: Results) -> dict[str, Rows]:
    middle = medians(results)
    return {
        "targets": {target.measure: target.judged(results) for target in TARGETS},
        "sides": {name: figures for name, figures in sorted(middle.items()) if name not in RULES},
        "rules": {name: middle[name] for name in RULES},
    }
