"""`facedown replay`: narrate a file."""

from pathlib import Path
from typing import Annotated

import typer

from facedown.cli.output import fail
from facedown.cli.replay_scenario import replay_scenario
from facedown.engine.scenario_file import LARGEST_FILE


def command(
    file: Annotated[Path, typer.Argument(help="A scenario file.", show_default=False)],
    viewer: Annotated[
        str | None, typer.Option("--as", metavar="SEAT", help="Show only what this seat saw, such as p2.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the final position instead.")] = False,
) -> None:
    """Play a scenario file through the rules, and narrate it.

    Exits with 1 at an illegal move, and with 2 if the file cannot be read.
    """
    try:
        with file.open("rb") as opened:
            data = opened.read(LARGEST_FILE + 1)
    except OSError as error:
        fail(f"Cannot read {file}: {error.strerror}.", 2)
    replay_scenario(data, viewer, as_json)
