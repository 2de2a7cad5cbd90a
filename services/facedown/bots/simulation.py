"""Many games of a match on all cores, with the outcomes in the order of their games."""

import os
import signal
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context, parent_process
from threading import Thread

from facedown.bots.match import BotFailed, Match, Outcome, play

BATCH = 10  # games


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def simulate(match: Match, games: int, jobs: int = 1) -> Iterator[Outcome]:
    """The same outcomes for any number of `jobs`. One job plays in this process."""
    numbers = range(1, games + 1)
    if jobs == 1 or games <= BATCH:
        yield from (play(match, number) for number in numbers)
        return
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), _follow_parent)
    running: deque[Future[list[Outcome]]] = deque()
    try:
        for start in range(0, games, BATCH):
            running.append(pool.submit(_play_batch, match, numbers[start : start + BATCH]))
            if len(running) > 4 * jobs:
                yield from running.popleft().result()
        while running:
            yield from running.popleft().result()
    except BrokenProcessPool:
        raise BotFailed("A process died while it played. Use one job to see why.") from None
    finally:
        pool.shutdown(wait=not running, cancel_futures=True)


def _play_batch(match: Match, numbers: range) -> list[Outcome]:
    return [play(match, number) for number in numbers]


def _follow_parent() -> None:
    """Ctrl-C ends a worker at once and quietly, and none outlives the process that started it."""

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=watch, daemon=True).start()
