"""The commands of `bench/run`."""

import asyncio
import resource
import shutil
import signal
import sys
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from bench import club_faults, comparison, growth, profiles, sides
from bench.lineup import SIDES, hosted
from bench.long_games import long_game
from bench.neighbours import NEIGHBOURS, neighbours
from bench.processes import CORES, LOAD_CORE, BenchFailed, on_core
from bench.ratings import ratings
from bench.reports import progress, show
from bench.rounds import alternate, medians
from bench.rules import RULES
from bench.soak import soak
from bench.trials import Timing, trial
from bench.turns import in_turns
from facedown.cli.output import fail

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


Rounds = Annotated[int, typer.Option(min=1, max=25, help="Repeat in alternation, and give medians.")]


@app.callback(invoke_without_command=True)
def compare(
    context: typer.Context,
    quick: Annotated[
        bool, typer.Option("--quick", help="Warm up less, and play three short rounds.")
    ] = False,
    rounds: Annotated[
        int | None, typer.Option(min=1, max=25, help="By default 5, or 3 with --quick.")
    ] = None,
    as_json: Json = False,
) -> None:
    """With no command, measure Facedown against boardgame.io, an empty server and PokerKit."""
    if context.invoked_subcommand is None:
        effort = comparison.QUICK if quick else comparison.FULL
        results = comparison.compare(replace(effort, rounds=rounds or effort.rounds))
        show(comparison.tables(results), as_json, {"rounds": results})
    elif quick or rounds or as_json:
        fail(f"Options go after the command. See 'bench/run {context.invoked_subcommand} --help'.", 2)


@app.command()
def one(
    side: Annotated[str, typer.Argument(help="; ".join(SIDES))],
    seconds: Annotated[float, typer.Option(min=0.1, max=600, help="The length of the window.")] = 6,
    warmup: Annotated[float, typer.Option(min=0, max=600, help="Seconds of play before it.")] = 4,
    tables: Annotated[int | None, typer.Option(min=1, max=10_000, help="By default the side's own.")] = None,
    jobs: Annotated[bool, typer.Option(help="Run Facedown's audit jobs, and count them.")] = True,
    probes: Annotated[bool, typer.Option(help="Let grpc-go size its windows with pings.")] = False,
    profile: Annotated[
        Path | None,
        typer.Option(help="Profile the worker: .prof for cProfile; .svg, .txt or .json for py-spy."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Measure one side alone."""
    server = _server_of(side)
    if profile and (server != "facedown" or profile.suffix not in (profiles.TRACED, *profiles.SAMPLED)):
        fail("--profile takes a Facedown side, and a file that ends in .prof, .svg, .txt or .json.", 2)
    hosting = sides.Hosting(jobs=jobs)
    if profile and profile.suffix == profiles.TRACED:
        hosting, profile = sides.Hosting(jobs=jobs, python=profiles.traced_python(profile)), None
    start, workload = hosted(side, hosting) if server == "facedown" else SIDES[side]
    workload = replace(workload, tables=tables or workload.tables, probes=probes)
    with start() as running:
        watching = partial(profiles.sampling, running, profile) if profile else nullcontext
        figures = trial(running, workload, Timing(warmup, warmup, seconds), watching)
    show({"sides": {side: figures}}, as_json)


@app.command()
def turns(
    names: Annotated[list[str], typer.Argument(help="Sides. SIDE@PYTHON runs that Python's Facedown.")],
    quick: Annotated[bool, typer.Option("--quick", help="Warm up less, and play shorter rounds.")] = False,
    rounds: Rounds = 3,
    as_json: Json = False,
) -> None:
    """Measure some sides against each other, such as one side before and after a change."""
    entrants = {}
    for name in names:
        side, _, python = name.partition("@")
        if _server_of(side) != "facedown" and python:
            fail(f"Only a side of Facedown's can be given a Python, and {side} is none.", 2)
        if python and not shutil.which(python):
            fail(f"There is no program {python}.", 2)
        other = sides.Hosting(python=[python], jobs_python=[python])
        entrants[name] = hosted(side, other) if python else SIDES[side]
    results = in_turns(entrants, (comparison.QUICK if quick else comparison.FULL).schedule, rounds)
    show({"sides": medians(results)}, as_json, {"rounds": results})


def _server_of(side: str) -> str:
    if side not in SIDES:
        fail(f"There is no side {side!r}. Choose from: {'; '.join(SIDES)}.", 2)
    return side.partition("-")[0]


@app.command()
def rules(rounds: Rounds = 3, as_json: Json = False) -> None:
    """Measure the rules alone."""
    trials = {name: partial(playouts, 2) for name, playouts in RULES.items()}
    show({"rules": medians(alternate(trials, rounds))}, as_json)


@app.command()
def tables(rounds: Rounds = 1, as_json: Json = False) -> None:
    """100, 1,000 and 10,000 open tables: CPU an action, and memory."""
    show(growth.open_tables(rounds), as_json)


@app.command()
def length(
    hands: Annotated[int, typer.Option(min=100, max=2000, help="Hands in the longer game.")] = 1000,
    rounds: Rounds = 1,
    as_json: Json = False,
) -> None:
    """A game ten times as long: CPU an action, and the time to load it and to audit it."""
    show(long_game(rounds, hands), as_json)


@app.command()
def workers(rounds: Rounds = 1, as_json: Json = False) -> None:
    """1, 2 and 4 workers, with seats together and scattered: CPU an action, and conflicts."""
    show(growth.workers(rounds), as_json)


@app.command("neighbours")
def neighbours_command(
    names: Annotated[
        list[str] | None, typer.Argument(help=f"By default all: {', '.join(NEIGHBOURS)}.")
    ] = None,
    seconds: Annotated[float, typer.Option(min=0.5, max=600, help="For each neighbour.")] = 10,
    hands: Annotated[int, typer.Option(min=1, max=2000, help="Hands in the long game.")] = 1000,
    as_json: Json = False,
) -> None:
    """A quiet table's latency beside each of ten greedy clients."""
    if unknown := set(names or ()) - NEIGHBOURS.keys():
        fail(f"There is no neighbour {min(unknown)!r}. Choose from {', '.join(NEIGHBOURS)}.", 2)
    show(neighbours(names or list(NEIGHBOURS), seconds, hands), as_json)


@app.command("ratings")
def ratings_command(
    results: Annotated[int, typer.Option(min=1000, max=5_000_000, help="Rated games.")] = 1_000_000,
    players: Annotated[int, typer.Option(min=100, max=500_000, help="At most as many.")] = 100_000,
    as_json: Json = False,
) -> None:
    """A void of the oldest of many results; a leaderboard's page with few players and with many."""
    if players > results:
        fail("Give at least as many --results as --players.", 2)
    show(ratings(results, players), as_json)


@app.command("soak")
def soak_command(
    minutes: Annotated[float, typer.Option(min=0.25, max=600)] = 10,
    mode: Literal["streams", "batched", "unary"] = "streams",
    as_json: Json = False,
) -> None:
    """Full load with archiving on: does memory level off?"""
    show(soak(mode, minutes), as_json)


@app.command()
def crowd(
    tables: Annotated[int, typer.Option(min=1, max=1250, help="Each takes four players.")] = 250,
    as_json: Json = False,
) -> None:
    """Players wait for matches on two workers, one of which is killed: does each get one table?"""
    with club_faults.deployment() as club:
        show({"matchmaking": asyncio.run(club_faults.crowd(club, tables, wait=20))}, as_json)


@app.command()
def tournament(
    tables: Annotated[int, typer.Option(min=1, max=125, help="Each takes four bots.")] = 50,
    rounds: Annotated[int, typer.Option(min=2, max=20)] = 3,
    hands: Annotated[int, typer.Option(min=1, max=12, help="In each game.")] = 3,
    as_json: Json = False,
) -> None:
    """Bots play a tournament through a killed worker and killed jobs: do the standings add up?"""
    with club_faults.deployment() as club:
        show(
            {"tournaments": asyncio.run(club_faults.tournament(club, 4 * tables, 4, rounds, hands))}, as_json
        )


def main() -> None:
    if len(CORES) < 2:
        progress("With one core, the load shares it with the server: rates and latencies will suffer.")
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    for number in (signal.SIGTERM, signal.SIGHUP):  # so that the servers are ended too
        signal.signal(number, lambda *_: sys.exit(1))
    try:
        with on_core(LOAD_CORE):
            app(prog_name="bench/run")
    except BenchFailed as failure:
        fail(str(failure))


main()
