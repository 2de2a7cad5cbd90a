"""Minutes of full load with archiving on, to see whether memory levels off."""

from collections.abc import Sequence
from statistics import median

from bench import sides
from bench.loads import Workload, running_load
from bench.processes import resident_bytes
from bench.reports import Rows, progress
from bench.trials import MEGA, Figures, settle, window

SAMPLES = 20
MOST_GROWTH = 1.1
RETENTION_SECONDS = 10  # a day by default, which no soak would outlast
MEMORIES = ("server_mb", "redis_mb", "jobs_mb")


def soak(mode: str, minutes: float) -> dict[str, Rows]:
    step, samples = minutes * 60 / SAMPLES, dict[str, Figures]()
    with sides.scratch() as archive:
        settings = {"archive": archive.as_uri(), "retention_seconds": str(RETENTION_SECONDS)}
        with sides.facedown(mode, sides.Hosting(settings=settings)) as side:
            settle(side)
            (jobs,) = side.parts["jobs"]
            with running_load(side.client(Workload(lifetime=int(minutes * 60) + 120))) as load:
                for number in range(1, SAMPLES + 1):
                    figures, _ = window(side, load, step)
                    sample = samples[f"{number * step:g} s"] = {
                        **{name: figures[name] for name in ("actions_per_s", "p99_ms", "server_mb")},
                        "redis_mb": side.redis_info("used_memory") / MEGA,
                        "jobs_mb": resident_bytes(jobs, *jobs.children(recursive=True)) / MEGA,
                        "redis_keys": side.redis.dbsize(),
                        "audit_backlog": side.audit_backlog(),
                        "games": load.games,
                    }
                    progress(
                        ", ".join([f"{number} of {SAMPLES}", *(f"{m} {sample[m]:.1f}" for m in MEMORIES)])
                    )
    memory = {name: levelling([sample[name] for sample in samples.values()]) for name in MEMORIES}
    return {"soak": samples, "memory": memory}


def levelling(series: Sequence[float]) -> Figures:
    """The last quarter against the second, since the first is spent filling up."""
    quarter = len(series) // 4
    early, late = median(series[quarter : 2 * quarter]), median(series[-quarter:])
    growth = late / early
    return {"second_quarter": early, "last_quarter": late, "growth": growth, "level": growth <= MOST_GROWTH}
