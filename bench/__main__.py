"""The commands of `bench/run`."""

import resource
import signal
import sys
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from bench import profiles, sides
from bench.loads import Workload
from bench.processes import CORES, LOAD_CORE, BenchFailed, on_core
from bench.reports import progress, show
from bench.trials import Timing, trial
from facedown.cli.output import fail

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.callback()
def compare() -> None:
    """Measure."""


@app.command()
def one(
    side: Annotated[str, typer.Argument(help=", ".join(sorted(sides.SIDES)))],
    seconds: Annotated[float, typer.Option(min=0.1, max=600, help="The length of the window.")] = 6,
    warmup: Annotated[float, typer.Option(min=0, max=600, help="Seconds of play before it.")] = 4,
    tables: Annotated[int, typer.Option(min=1, max=10_000)] = 100,
    jobs: Annotated[bool, typer.Option(help="Run Facedown's audit jobs, and count them.")] = True,
    probes: Annotated[bool, typer.Option(help="Let grpc-go size its windows with pings.")] = False,
    profile: Annotated[
        Path | None,
        typer.Option(help="Profile the worker: .prof for cProfile; .svg, .txt or .json for py-spy."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Measure one side alone."""
    server, _, mode = side.partition("-")
    if side not in sides.SIDES:
        fail(f"There is no side {side!r}. Choose from {', '.join(sorted(sides.SIDES))}.", 2)
    if profile and (server != "facedown" or profile.suffix not in (profiles.TRACED, *profiles.SAMPLED)):
        fail("--profile takes a Facedown side, and a file that ends in .prof, .svg, .txt or .json.", 2)
    hosting = sides.Hosting(jobs=jobs)
    if profile and profile.suffix == profiles.TRACED:
        hosting, profile = sides.Hosting(jobs=jobs, python=profiles.traced_python(profile)), None
    workload = Workload(tables, probes=probes, lifetime=int(warmup + seconds) + 120)
    with sides.facedown(mode, hosting) if server == "facedown" else sides.SIDES[side]() as running:
        watching = partial(profiles.sampling, running, profile) if profile else nullcontext
        figures = trial(running, workload, Timing(warmup, warmup, seconds), watching)
    show({"sides": {side: figures}}, as_json)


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
