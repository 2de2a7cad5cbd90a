"""`facedown check-game`: the suite that every game must pass."""

from typing import Annotated

import typer

from facedown.cli.game_options import parse_option
from facedown.cli.output import fail, plain
from facedown.engine import BadSetup
from facedown.engine.games import GAMES, game_named
from facedown.testing import Table, findings


def command(
    game: Annotated[str, typer.Argument(help="cockroach, cosmic or an installed game.", show_default=False)],
    games: Annotated[
        int, typer.Option(min=0, help="Games for each check at each table.", show_default="20 in all")
    ] = 0,
    seed: Annotated[str, typer.Option(help="Any text. The same seed gives the same result.")] = "0",
    seats: Annotated[int | None, typer.Option(help="Check only a table with this many seats.")] = None,
    preset: Annotated[str, typer.Option(help="Check only with this preset.")] = "",
    option: Annotated[
        list[str] | None,
        typer.Option("--option", "-o", metavar="NAME=VALUE", help="Check only with this option."),
    ] = None,
) -> None:
    """Check that a game ends, keeps to its choices, replays alike and leaks no hidden card.

    Exits with 1 if it fails or cannot be loaded, and with 2 for bad arguments.
    """
    if fault := GAMES.fault_of(game.lower()):
        fail(fault, 1)
    failed = False
    try:
        game_type, tables = game_named(game.lower()), []
        if seats is not None or preset or option:
            counts = game_type.seat_counts
            options = dict(map(parse_option, option or []))
            tables = [Table(counts[:2][-1] if seats is None else seats, options, preset)]
        for finding in findings(game_type, tables, games, plain(seed)):
            print("\n".join(map(plain, str(finding).split("\n"))), flush=True)
            failed |= finding.status == "FAILED"
    except BadSetup as error:
        fail(str(error), 2)
    if failed:
        fail(f"{game_type.title} fails. Save a scenario to a file, and run: facedown replay FILE", 1)
    print(f"{plain(game_type.title)} passes.")
