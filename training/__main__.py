"""python -m training: see docs/training.md."""

import json
from enum import StrEnum
from functools import cache, partial
from pkgutil import resolve_name
from typing import Annotated, cast

import numpy as np
import typer

from facedown.bots.cockroach.trained import HUNTER_FILE
from training.cockroach import equilibrium
from training.cockroach.equilibrium import CRITIC_FILE, HARDENING_STEPS, PLANNER_SCHEDULE, Sparred
from training.cockroach.model import GAME as COCKROACH
from training.cockroach.networks import RankNetworks
from training.cockroach.rivals import PLANNER_FILE
from training.compiling import compiled, compiled_self_play
from training.exploiter import rate_of
from training.game import TrainedGame
from training.regimes import HUNT_SCHEDULE, exploit, hunt, self_play
from training.search import Search

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
report = partial(print, flush=True)

RATED_GAMES = 40_000  # a rate over so many is within about half a point
STEPS = typer.Option(min=8, help="Steps of learning.")
Seed = Annotated[int, typer.Option(min=0)]


class Name(StrEnum):
    cockroach = "cockroach"
    cosmic = "cosmic"


@cache
def _game(name: Name) -> TrainedGame:
    return compiled(resolve_name(f"training.{name}.model:GAME"))


def _load_cockroach() -> Sparred:
    strategy, planner = RankNetworks(), RankNetworks()
    strategy.load(COCKROACH.strategy_file)
    planner.load(PLANNER_FILE)
    return Sparred(strategy, planner, np.load(CRITIC_FILE))


def _save_cockroach(sparred: Sparred) -> None:
    sparred.strategy.save(COCKROACH.strategy_file)
    _save_planner(sparred)


def _save_planner(sparred: Sparred) -> None:
    sparred.planner.save(PLANNER_FILE)
    np.save(CRITIC_FILE, sparred.critic)


@app.command()
def train(name: Name, steps: Annotated[int | None, STEPS] = None, seed: Seed = 1) -> None:
    """Find the strong bot's strategy afresh by self-play, and replace its file, and any planner's."""
    if name == Name.cockroach:
        steps = steps or COCKROACH.schedule.steps
        return _save_cockroach(equilibrium.find_equilibrium(steps, seed, report, compiled_self_play()))
    game = _game(name)
    return self_play(game, steps or game.schedule.steps, seed, report).save(game.strategy_file)


@app.command()
def harden(steps: Annotated[int, STEPS] = HARDENING_STEPS, seed: Seed = 2) -> None:
    """Train Cockroach Poker's strategy on against its planner, and replace the files of both."""
    _save_cockroach(equilibrium.harden(_load_cockroach(), steps, seed, report, compiled_self_play()))


@app.command()
def hunter(steps: Annotated[int, STEPS] = HUNT_SCHEDULE.steps, seed: Seed = 3) -> None:
    """Train Cockroach Poker's strategy for tables of simple rivals, and replace its file."""
    game = _game(Name.cockroach)
    networks = cast(RankNetworks, hunt(game, game.strategy(), steps, seed, report))
    networks.without_habits().save(HUNTER_FILE)


@app.command()
def exploiters(
    name: Name,
    generations: Annotated[int, typer.Option(min=1)] = 5,
    steps: Annotated[int | None, STEPS] = None,
    planner_steps: Annotated[int, STEPS] = PLANNER_SCHEDULE.steps,
    seed: Seed = 100,
) -> None:
    """Search the simple policies, and train learners, against the strong bot. Save the best of each."""
    game = _game(name)
    search = Search(game, game.strategy(), seed)
    for trick, style in game.tricks.items():
        report(f"{trick}: {search.rate(style, 2000):.1%}")
    leaders = search.evolve(list(game.tricks.values()), generations, size=30)
    rate, style = search.best([style for _, style in leaders], keep=1, games=4000)[0]
    report(f"The best simple policy: {rate:.1%}")
    game.best_simple_file.write_text(json.dumps(style, indent=2) + "\n")
    learner = exploit(game, game.strategy(), steps or game.learner_schedule.steps, seed, report)
    learner.save(game.learner_file)
    report(f"The learner: {rate_of(game, learner, game.strategy(), RATED_GAMES, seed + 1):.1%}")
    if name == Name.cockroach:
        sparred = equilibrium.sharpen(_load_cockroach(), planner_steps, seed, compiled_self_play())
        _save_planner(sparred)
        report(f"The planner: {rate_of(game, sparred.planner, sparred.strategy, RATED_GAMES, seed + 1):.1%}")


if __name__ == "__main__":
    app()
