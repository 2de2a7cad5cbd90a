"""The rules alone, in random playouts at four seats. Each side deals, lists its choices and checks moves."""

import json
import os
import random
import subprocess
import time
from collections.abc import Callable
from functools import partial

from pokerkit import Automation, NoLimitDeuceToSevenLowballSingleDraw, State

from bench import build
from bench.processes import SERVER_CORE, BenchFailed, on_core
from bench.trials import Figures
from facedown.engine import Generator
from facedown.engine.games import GAMES
from facedown.engine.sampling import random_move

SEATS = 4
CHIPS = 100
WARMUP = 0.3  # seconds

Playout = Callable[[], int]  # plays one deal to its end, and gives the number of moves


def engine_playout(name: str, options: dict[str, int], views: bool) -> Playout:
    kind = GAMES[name]
    chosen = kind.read_options(options)

    def playout() -> int:
        game, moves = kind(SEATS, chosen, Generator(random.randbytes(32))), 0
        game.start()
        while not game.over:
            seat = next(iter(game.waiting))
            if views:
                game.view(seat)
            game.apply(seat, random_move(game.prompt(seat).choices, random.randrange))
            moves += 1
        return moves

    return playout


def pokerkit_playout() -> Playout:
    """Only the players' decisions count as moves; the dealer's work is automated, as it is in Facedown."""
    single_draw = NoLimitDeuceToSevenLowballSingleDraw(tuple(Automation), True, 0, (1, 2), 2)

    def playout() -> int:
        state, moves = single_draw(CHIPS, SEATS), 0
        while state.status:
            _pokerkit_move(state)
            moves += 1
        return moves

    return playout


def _pokerkit_move(state: State) -> None:
    """Like `random_move`: any kind of move, then any amount or cards for it."""
    if (drawer := state.stand_patter_or_discarder_index) is not None:
        cards = state.hole_cards[drawer]
        state.stand_pat_or_discard(random.sample(cards, random.randint(0, len(cards))))
        return
    choices: list[Callable[[], object]] = [state.check_or_call]
    if state.can_fold():
        choices.append(state.fold)
    least = state.min_completion_betting_or_raising_to_amount
    if least is not None:
        most = state.max_completion_betting_or_raising_to_amount or least
        choices.append(partial(state.complete_bet_or_raise_to, random.randint(least, most)))
    random.choice(choices)()


def timed(playout: Playout, seconds: float) -> Figures:
    def play(seconds: float) -> Figures:
        began, moves, deals = time.process_time(), 0, 0
        while (used := time.process_time() - began) < seconds:
            moves += playout()
            deals += 1
        return {
            "moves_per_cpu_s": moves / used,
            "deals_per_cpu_s": deals / used,
            "moves_per_deal": moves / deals,
        }

    with on_core(SERVER_CORE):
        play(WARMUP)
        return play(seconds)


def reducer(seconds: float) -> Figures:
    command = [build.tool("node"), "reducer.js", str(seconds)]
    env = {**os.environ, "NODE_ENV": "production"}
    with on_core(SERVER_CORE):
        done = subprocess.run(command, cwd=build.boardgame(), env=env, capture_output=True, text=True)
    if done.returncode:
        raise BenchFailed(f"The reducer failed:\n{done.stderr[-2000:]}")
    return {name: float(value) for name, value in json.loads(done.stdout).items()}


# The reducer's player reads its move off a view, and PokerKit builds none. PokerKit plays one hand a game.
RULES: dict[str, Callable[[float], Figures]] = {
    "cockroach-facedown": partial(timed, engine_playout("cockroach", {}, views=True)),
    "cockroach-boardgame": reducer,
    "cosmic-facedown": partial(timed, engine_playout("cosmic", {"hands": 1, "chips": CHIPS}, views=False)),
    "draw-pokerkit": partial(timed, pokerkit_playout()),
}
