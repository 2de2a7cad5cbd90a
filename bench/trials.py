"""One trial: warm a side up, measure a window, and wait for its audits to count their CPU."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from bench.loads import Load, Workload, running_load
from bench.processes import BenchFailed, cpu_seconds, resident_bytes, wait_for
from bench.sides import Deployment, Side

Figures = dict[str, float]
Seconds = dict[str, float]  # of CPU, by part

MICRO = 1e6
MEGA = 1e6


@dataclass(frozen=True)
class Timing:
    """A warm-up ends once half the tables have finished a game, within these bounds."""

    least_warmup: float
    most_warmup: float
    seconds: float


class Meter:
    """The CPU that each part of a side has used since the meter was made."""

    def __init__(self, side: Side) -> None:
        self._side = side
        self._start = self._totals()

    def read(self) -> Seconds:
        return {part: total - self._start[part] for part, total in self._totals().items()}

    def _totals(self) -> Seconds:
        return {part: cpu_seconds(*processes) for part, processes in self._side.parts.items()}


def trial(
    side: Side,
    workload: Workload,
    timing: Timing,
    watching: Callable[[], AbstractContextManager[object]] = nullcontext,
) -> Figures:
    """`watching` surrounds the window, for a profiler."""
    settle(side)
    with running_load(side.client(workload)) as load:
        throughout = Meter(side)
        _warm_up(load, workload, timing)
        with watching():
            figures, used = _whole_window(side, load, timing.seconds, workload.tables)
    audits = 0.0
    if isinstance(side, Deployment) and "jobs" in side.parts:
        afterwards = Meter(side)
        side.close_tables()  # so that every action is audited
        wait_for(lambda: not side.audit_backlog(), "the audits to finish")
        audits = throughout.read()["jobs"] + afterwards.read()["redis"]
    return {**costs(used, figures["actions"], audits, load.actions), **figures}


def costs(used: Seconds, actions: float, audits: float = 0, audited_actions: int = 0) -> Figures:
    """Microseconds an action. Audits lag behind the play, so they count over the whole trial."""
    parts = {f"{part}_us": seconds / actions * MICRO for part, seconds in used.items()}
    if "jobs" in used:
        parts["jobs_us"] = audits / audited_actions * MICRO
    total = sum(parts.values())
    return {"actions_per_cpu_s": MICRO / total, "cpu_us": total, **parts}


def _whole_window(side: Side, load: Load, seconds: float, tables: int) -> tuple[Figures, Seconds]:
    """A window in which every table moved. A busy server can take seconds to seat a new one."""
    for length in (seconds, 2 * seconds, 4 * seconds):
        figures, used = window(side, load, length)
        if figures.pop("tables") == tables:
            return figures, used
    raise BenchFailed(f"Not all {tables} tables moved in {length} s.")


def window(side: Side, load: Load, seconds: float) -> tuple[Figures, Seconds]:
    load.tally()
    began, meter, client = time.monotonic(), Meter(side), cpu_seconds(load.process)
    time.sleep(seconds)
    tally = load.tally()
    wall, used, client = time.monotonic() - began, meter.read(), cpu_seconds(load.process) - client
    if not tally.actions:
        raise BenchFailed(f"No action was completed in {seconds} s.")
    figures = {
        "actions_per_s": tally.actions / wall,
        "p50_ms": tally.p50_ms,
        "p99_ms": tally.p99_ms,
        "update_bytes": tally.update_bytes / tally.updates,
        "wire_bytes": tally.wire_bytes / tally.updates,
        "server_mb": resident_bytes(*side.parts["server"]) / MEGA,
        "server_busy": sum(used.values()) / wall,
        "load_busy": client / wall,
        "actions": tally.actions,
        "games": tally.games,
        "tables": tally.tables,
    }
    return figures, used


def settle(side: Side) -> None:
    """Waits until a side is done with starting up, which is no part of an action's cost."""

    def quiet() -> bool:
        meter = Meter(side)
        time.sleep(0.25)
        return sum(meter.read().values()) < 0.025

    wait_for(quiet, "the server to be idle")


def _warm_up(load: Load, workload: Workload, timing: Timing) -> None:
    began = time.monotonic()
    load.tally()
    time.sleep(timing.least_warmup)
    while load.games < workload.tables / 2 and time.monotonic() - began < timing.most_warmup:
        time.sleep(0.1)
        load.tally()
