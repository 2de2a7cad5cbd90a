"""What an action costs with more open tables, and with more workers."""

import time
from functools import partial

from bench import sides
from bench.loads import Load, Workload, running_load
from bench.processes import BenchFailed, resident_bytes
from bench.reports import Rows
from bench.rounds import alternate, medians
from bench.trials import MEGA, Figures, Meter, Timing, costs, settle, trial
from facedown.load.games import SEATS

MOST_GROWTH = 1.3
SIZES = (100, 1000, 10_000)
STREAMED = 1000  # tables at which a stream's memory is measured

# With a losing count of 8 a game takes about 300 actions, so that none ends, even at 100 tables. Making
# and auditing tables would otherwise weigh on the small sizes alone.
WARMUP_ACTIONS, MEASURED_ACTIONS = 2000, 20_000


def open_tables(rounds: int) -> dict[str, Rows]:
    trials = {f"{count:,} tables": partial(_open_tables, "batched", count) for count in SIZES}
    streamed = f"{STREAMED:,} tables, a stream a seat"
    rows = medians(alternate({**trials, streamed: partial(_open_tables, "streams", STREAMED)}, rounds))
    smallest, *_, largest = (rows[name] for name in trials)
    growth = max(rows[name]["cpu_us"] for name in trials) / smallest["cpu_us"]
    streams_mb = rows[streamed]["server_mb"] - rows[f"{STREAMED:,} tables"]["server_mb"]
    findings = {
        "cpu_growth": growth,
        "met": growth <= MOST_GROWTH,
        "worker_bytes_per_table": (largest["server_mb"] - smallest["server_mb"])
        * MEGA
        / (SIZES[-1] - SIZES[0]),
        "worker_bytes_per_stream": streams_mb * MEGA / (STREAMED * SEATS),
        "redis_bytes_per_table": largest["redis_bytes_per_table"],
        "redis_bytes_per_event": smallest["redis_bytes_per_event"],
    }
    return {"open tables": rows, "findings on tables": {f"growth of at most {MOST_GROWTH}": findings}}


def _open_tables(mode: str, count: int) -> Figures:
    """Always 100 moves in flight, at each table in turn: more would only make the batches cheaper."""
    workload = Workload(count, active=SIZES[0], turn_seconds=3600, losing_count=8, lifetime=600)
    with sides.facedown(mode, sides.Hosting(jobs=False)) as side:
        settle(side)
        empty = side.redis_info("used_memory")
        with running_load(side.client(workload)) as load:
            seated = side.redis_info("used_memory")
            _play(load, WARMUP_ACTIONS)
            meter = Meter(side)
            actions = _play(load, MEASURED_ACTIONS)
            return {
                **costs(meter.read(), actions),
                "server_mb": resident_bytes(*side.parts["server"]) / MEGA,
                "redis_bytes_per_table": (seated - empty) / count,
                "redis_bytes_per_event": (side.redis_info("used_memory") - seated) / load.actions,
                "games": load.games,
            }


def _play(load: Load, at_least: int) -> int:
    """Plays at least this many actions, and gives their number. It fails if the client's lifetime ends."""
    before = load.actions
    while load.actions - before < at_least:
        time.sleep(0.05)
        load.tally()
    return load.actions - before


def workers(rounds: int) -> dict[str, Rows]:
    trials = {"1 worker": partial(_workers, 1, False)}
    for count in (2, 4):
        trials[f"{count} workers, seats together"] = partial(_workers, count, False)
        trials[f"{count} workers, seats scattered"] = partial(_workers, count, True)
    return {"workers": medians(alternate(trials, rounds))}


def _workers(count: int, scatter: bool) -> Figures:
    with sides.facedown("streams", sides.Hosting(workers=count)) as side:
        figures = trial(side, Workload(scatter=scatter), Timing(2, 8, 5))
        moves, conflicts = side.metric("facedown_moves_total"), side.metric("facedown_conflicts_total")
    if not moves:
        raise BenchFailed("The workers' metrics show no moves.")
    kept = {name: value for name, value in figures.items() if name.endswith(("_us", "_ms", "_per_s", "_mb"))}
    return {**kept, "conflicts_per_1000_moves": 1000 * conflicts / moves}
