"""A long run of faults: `python -m tests.faults --faults 70` on each kind of Redis."""

import argparse
import asyncio
import logging
import shutil
import statistics
import tempfile
import time
from collections import Counter
from functools import partial
from itertools import takewhile
from pathlib import Path
from random import Random

from tests.faults.faults import DECKS, inflict, schedule, upgrade_workers
from tests.faults.players import THINKING
from tests.faults.stage import Stage
from tests.release.installs import installed_release


async def run(kinds, count, seed, minutes, **pace):
    tally, inflicted, recoveries, findings = Counter(), Counter(), [], []
    folder = Path(tempfile.mkdtemp(prefix="facedown-faults-"))
    print(f"The data and the logs are in {folder}, and stay there if anything fails.")
    for kind in kinds:
        random = Random(f"{seed} {kind}")
        faults = _in_time([upgrade_workers, *schedule(kind, count - 1, random)], minutes, inflicted)
        how = {"with_jobs": True, "release": installed_release()} | pace
        async with Stage.set(kind, folder / kind, seed, **how) as stage:
            findings += await inflict(stage, faults, random, partial(print, kind, flush=True))
            events = [entry.event for log in stage.logs().values() for entry in log.values()]
        diaries = [diary for seats in stage.players.diaries.values() for diary in seats]
        recoveries += stage.recoveries
        tally.update(
            {
                "games": len(stage.players.diaries),
                "events": len(events),
                "acknowledged writes": sum(len(diary.acknowledged) for diary in diaries),
                "updates shown": sum(len(diary.shown) for diary in diaries),
                "signed moves": sum("signature" in event["action"] for event in events),
                "sign-outs": sum(life.events.count("signed_out") for life in stage.players.lives.values()),
                "erased players": sum(life.is_deleted for life in stage.players.lives.values()),
                "disputes": sum(len(diary.disputes) for diary in diaries),
                "rulings": sum(len(each.rulings) for diary in diaries for each in diary.disputes),
                "extended clocks": sum(event["action"]["type"] == "extended" for event in events),
            }
        )
    print(f"{inflicted.total()} faults: {_listed(inflicted)}.\n{_listed(tally)}.")
    if recoveries:
        middle, worst = statistics.median(recoveries), max(recoveries)
        print(
            f"After a killed worker, every seat played on in {middle:.2f} s (median), {worst:.2f} s at worst."
        )
    print(*(f"{promise}: {how}" for promise, how in findings), f"{len(findings)} findings.", sep="\n")
    if not findings:
        shutil.rmtree(folder)
    return bool(findings)


def _in_time(faults, minutes, inflicted):
    """Those that can begin within the time, each counted as it does."""
    end = time.monotonic() + 60 * minutes
    for fault in takewhile(lambda _: time.monotonic() < end, faults):
        inflicted[fault.__name__] += 1
        yield fault


def _listed(counts):
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=70, help="how many on each kind of Redis")
    parser.add_argument("--minutes", type=float, default=60, help="after which a kind gets no more")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kind", action="append", choices=DECKS, help="only this kind; may be repeated")
    parser.add_argument("--thinking", type=float, default=THINKING, help="a bot's longest, in seconds")
    parser.add_argument("--turn-seconds", type=int, default=12, help="the clock; raise it on a busy machine")
    arguments = parser.parse_args()
    logging.getLogger("facedown").setLevel(logging.ERROR)  # the client remarks on every sign-out
    kinds = arguments.kind or DECKS
    pace = {"thinking": arguments.thinking, "turn_seconds": arguments.turn_seconds}
    raise SystemExit(asyncio.run(run(kinds, arguments.faults, arguments.seed, arguments.minutes, **pace)))
