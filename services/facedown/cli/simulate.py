"""`facedown simulate`: many games between bots, in process."""

import json
import os
import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.progress import track
from rich.table import Table

from facedown.bots import bot_names
from facedown.bots.match import BotFailed, Match
from facedown.bots.simulation import cores, simulate
from facedown.bots.standings import Estimate, Standing, Standings, standings
from facedown.cli.game_options import parse_option
from facedown.cli.output import console, fail, plain
from facedown.engine import BadSetup
from facedown.engine.games import BUILT_IN, GAMES, game_named

BOTS_HELP = "A bot for each seat, with commas between; the last fills the rest. Your own: module:function."


def command(
    context: typer.Context,
    game: Annotated[str, typer.Argument(help="cockroach, cosmic or an installed game.", show_default=False)],
    games: Annotated[int, typer.Option(min=1, help="How many games to play.")] = 1000,
    seats: Annotated[int, typer.Option(help="Seats at each table.", show_default="4, or the nearest")] = 4,
    seed: Annotated[str, typer.Option(help="Any text. The same seed gives the same result.")] = "0",
    bots: Annotated[str, typer.Option(help=BOTS_HELP, show_default="the game's first")] = "",
    preset: Annotated[str, typer.Option(help="A preset of the game's options.")] = "",
    option: Annotated[
        list[str] | None,
        typer.Option("--option", "-o", metavar="NAME=VALUE", help="One of the game's options."),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=1024, help="Processes.", show_default="all cores")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(help="Draw the result to this .svg, .png or .pdf file.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Play many games between bots, and report how each bot and each power fared.

    The bots move on by one seat every game. Exits with 1 if a bot fails, and with 2 for bad arguments.
    """
    sys.path.append(os.getcwd())  # where the user's own bot is
    try:
        if (source := context.get_parameter_source("seats")) and source.name == "DEFAULT":
            seats = min(game_named(game.lower()).seat_counts, key=lambda count: abs(count - seats))
        match = _match(game.lower(), seats, bots, preset, option or [], seed)
    except BadSetup as error:
        fail(str(error), 2)
    draw = _plotter(plot) if plot else None
    bar = Console(stderr=True)
    outcomes = simulate(match, games, jobs or cores())
    try:
        result = standings(
            track(outcomes, "Playing", games, console=bar, transient=True, disable=not bar.is_terminal)
        )
    except BotFailed as error:
        fail(str(error), 1)

    title = f"{GAMES[match.game].title}: {games:,} games, {seats} seats, seed {plain(seed)}"
    if as_json:
        asked = {"game": match.game, "games": games, "seats": seats, "seed": seed, "options": match.options}
        print(json.dumps({**asked, "lineup": match.bots, **asdict(result)}, indent=2))
    else:
        _report(result, title, match.game in BUILT_IN)
    if draw and plot:
        try:
            draw(result, seats, title, plot)
        except OSError as error:
            fail(f"Cannot write {plot}: {error.strerror}.", 2)


def _match(game: str, seats: int, bots: str, preset: str, pairs: list[str], seed: str) -> Match:
    game_type = game_named(game)
    options = game_type.read_options(dict(map(parse_option, pairs)), preset)
    game_type.check_table(seats, options)
    names = bots.replace(",", " ").split() or bot_names(game)[:1]
    if len(names) > seats:
        raise BadSetup(f"--bots names {len(names)} bots, but there are {seats} seats.")
    names += names[-1:] * (seats - len(names))
    match = Match(game, tuple(names), options.model_dump(mode="json", exclude_unset=True), seed)
    match.check()
    return match


def _plotter(file: Path) -> Callable[[Standings, int, str, Path], None]:
    """Checks the file's name and imports matplotlib now, so that neither fails after the games are played."""
    try:
        from facedown.bots.plot import FORMATS, plot
    except ImportError:
        fail("--plot needs matplotlib. Install Facedown's plot extra, or: pip install matplotlib", 2)
    if file.suffix.lower() not in FORMATS:
        fail(f"The name of the plot must end in one of {', '.join(FORMATS)}.", 2)
    if not file.parent.is_dir():
        fail(f"Cannot write {file}: there is no folder {file.parent}.", 2)
    return plot


def _report(result: Standings, title: str, is_built_in: bool) -> None:
    role, score = ("power", "chips") if is_built_in else ("role", "score")
    console.print(title, markup=False)
    for heading, rows in (("bot", result.bots), (role, result.powers)):
        if rows:
            console.print(_table(heading, rows, result.measure, score))
    console.print("Figures are for one seat, with 95% confidence intervals.")


def _table(heading: str, rows: list[Standing], measure: str, score: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD)
    table.add_column(heading, overflow="fold")
    for column in ("games", measure, "interval", *((score, "interval") if rows[0].chips else ())):
        table.add_column(column, justify="right", no_wrap=True)
    for row in rows:
        chips = _cells(row.chips, ".0f" if score == "chips" else ".2f") if row.chips else ()
        table.add_row(plain(row.name), f"{row.games:,}", *_cells(row.rate, ".1%"), *chips)
    return table


def _cells(estimate: Estimate, form: str) -> tuple[str, str]:
    interval = "" if estimate.low is None else f"{estimate.low:{form}} to {estimate.high:{form}}"
    return f"{estimate.mean:{form}}", interval
