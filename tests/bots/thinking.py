"""Measures how long the strong bots think, for docs/bots.md: python -m tests.bots.thinking"""

import gc
from random import Random
from statistics import fmean
from time import thread_time

from facedown.bots import MEMORY, bot_named
from tests.bots.situations import situation
from tests.engine.tables import Table


def milliseconds(name: str, seats: int, games: int) -> list[float]:
    bot, times = bot_named(name, "strong"), []
    for seed in range(games):
        game, random = Table(name, seats).new(seed), Random(seed)
        story = game.start().happenings
        while not game.over:
            seat = random.choice(list(game.waiting))
            asked = situation(game, seat, story[-MEMORY:], random)
            began = thread_time()
            move = bot(asked)
            times.append(1000 * (thread_time() - began))
            story += game.apply(seat, move).happenings
    return sorted(times)


if __name__ == "__main__":
    gc.disable()  # as timeit does: a collection's pause belongs to the whole process, not to one move
    for name, seats in (("cockroach", 4), ("cockroach", 12), ("cosmic", 4)):
        times = milliseconds(name, seats, 200 // seats)
        mean, rare, longest = fmean(times), times[len(times) * 999 // 1000], times[-1]
        print(f"{name}, {seats}: {len(times)} moves, mean {mean:.2f}, 99.9% {rare:.2f}, top {longest:.2f} ms")
