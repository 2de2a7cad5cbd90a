"""A replay in a new process, as another worker or an audit would make it. Sets have another order there."""

import os
import pickle
import subprocess
import sys
from contextlib import redirect_stdout
from typing import Any

from facedown.testing.differences import require_same
from facedown.testing.playouts import Playout, require
from facedown.testing.probes import outward

MOST_MOVES = 300
PATIENCE = 120  # seconds


def processes_agree(run: Playout) -> None:
    run.most_moves = min(run.most_moves, MOST_MOVES)
    here = [{"step": run.start(), **outward(run.game)}]
    here += ({"step": run.play(seat, move), **outward(run.game)} for seat, move in run.turns())
    hash_seed = str(run.random.randrange(2**32))
    done = subprocess.run(
        [sys.executable, "-c", f"import {__name__} as replay; replay.main()"],
        input=pickle.dumps((run.game_type, run.table, run.seed, run.lines)),
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONHASHSEED": hash_seed},
        capture_output=True,
        timeout=PATIENCE,
    )
    last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    require(done.stdout, f"A new process cannot load the game: {last_words}")
    lines, there = run.lines, pickle.loads(done.stdout)
    fault = "A new process gets another game from the same seed and lines. Do the rules go through a set?"
    for moves, (one, other) in enumerate(zip(here, there, strict=False)):
        run.lines = lines[:moves]
        require_same(one, other, fault)
    run.lines = lines[: len(there)]
    require(len(here) == len(there), f"{fault}\nIt raised {last_words}")


def main() -> None:
    """Reads a playout from stdin. Writes what each move gave to stdout, up to any that raises."""
    there: list[dict[str, Any]] = []
    with redirect_stdout(sys.stderr):  # the game may print
        game_type, table, seed, lines = pickle.load(sys.stdin.buffer)
    try:
        with redirect_stdout(sys.stderr):
            game = Playout(game_type, table, seed).new()
            there.append({"step": game.start(), **outward(game)})
            for line in lines:
                there.append({"step": game.apply(*line.split(" ", 1)), **outward(game)})
    finally:
        pickle.dump(there, sys.stdout.buffer)
