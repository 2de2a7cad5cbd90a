"""Steps a CPU second of `facedown.rl`, beside PettingZoo's no-limit hold'em: python -m bench.environments

Hold'em needs `pip install rlcard pygame-ce`. The sides take short turns in one process, so that a busy
machine slows them alike.
"""

import random
from collections.abc import Iterator
from importlib.metadata import version
from statistics import median
from time import process_time
from typing import Any, NamedTuple

import pettingzoo

from facedown import rl
from facedown.engine.games import GAMES

SEATS = 4
ROUNDS = 25
TURN = 0.1  # CPU seconds
RIVAL = "hold'em"


class Rate(NamedTuple):
    steps: float
    moves: float


def steps(env: Any) -> Iterator[bool]:
    """Observes and takes a random allowed action, game after game. Yields whether that completed a move."""
    choose, bare = random.Random(0).choice, env.unwrapped
    has_drafts = isinstance(bare, rl.Environment)
    env.reset(seed=0)
    while True:
        for _ in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
                continue
            before = has_drafts and bare.moves
            env.step(choose(seen["action_mask"].nonzero()[0]))
            yield not has_drafts or bare.moves > before
        env.reset()


def rate(side: Iterator[bool]) -> Rate:
    began, taken = process_time(), list[bool]()
    while (spent := process_time() - began) < TURN:
        taken += [next(side) for _ in range(20)]
    return Rate(len(taken) / spent, sum(taken) / spent)


def holdem() -> Any:
    return pettingzoo.make("aec", "classic/texas_holdem_no_limit_v6", num_players=SEATS)


def main() -> None:
    sides = {RIVAL: steps(holdem()), f"{RIVAL}, unwrapped": steps(holdem().unwrapped)}
    sides |= {name: steps(rl.env(name, SEATS)) for name, game in GAMES.items() if SEATS in game.seat_counts}
    _warm_up, *rounds = [{name: rate(side) for name, side in sides.items()} for _ in range(1 + ROUNDS)]
    print(f"PettingZoo {version('pettingzoo')}, RLCard {version('rlcard')}, {SEATS} seats, {ROUNDS} rounds")
    print(f"{'a CPU second':20}{'steps':>8}{'moves':>8}  steps against {RIVAL}")
    for name in sides:
        middle = Rate(*map(median, zip(*(each[name] for each in rounds), strict=True)))
        ratios = sorted(each[name].steps / each[RIVAL].steps for each in rounds)
        spread = f"{median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"
        print(f"{name:20}{middle.steps:8,.0f}{middle.moves:8,.0f}  {spread}")


if __name__ == "__main__":
    main()
