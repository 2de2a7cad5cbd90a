"""The `facedown` command. A subcommand is the module of its name, with a function or Typer `command`."""

import os
import sys
from importlib import import_module
from importlib.metadata import version
from typing import Annotated

import typer

from facedown.cli import variables

COMMANDS = {
    "serve": "Run everything on this machine: Redis, a worker, the jobs and the browser table.",
    "play": "Play in the terminal, against bots or at a table that you were invited to.",
    "profile": "Show your player, sign in or out, and mute, block or report another.",
    "tournaments": "Make, enter and follow tournaments.",
    "results": "List finished games: everybody's, a player's or your own.",
    "ratings": "Show a player's ratings, and how they have moved.",
    "leaderboard": "List a game's rated players, best first.",
    "replay": "Narrate a scenario file or a game's record.",
    "export": "Write a table's record to standard output.",
    "audit": "Check records, with no server needed.",
    "disputes": "Dispute a hand, or list and read the reports.",
    "simulate": "Play many games between bots, in process.",
    "check-game": "Check a game's rules, and that it leaks no hidden card.",
    "worker": "Run one engine worker on a Redis.",
    "jobs": "Run the audit, dispute and archive jobs.",
    "tables": "List, inspect and close tables.",
    "players": "Find, show, export and delete players.",
    "moderation": "Read players' reports, mute and ban.",
    "webhooks": "List the webhooks' receivers and failures, and send again.",
    "keys": "Show or rotate the host's signing key.",
    "archive": "Check that the archive has a sound record of every table.",
    "rebuild": "Recreate the lobby, deadlines, pending audits and ratings from the logs.",
    "backup": "Write everything that a deployment stores to one file.",
    "restore": "Load a backup into an empty deployment.",
    "bench": "Load a deployment for a while, and report its rate and latency.",
}


def _show_version(asked: bool) -> None:
    if asked:
        print(f"facedown {version('facedown')}")
        raise typer.Exit


def _facedown(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Host, play and audit bluffing card games."""


def main() -> None:
    # Keeps gRPC from printing its own errors beside ours. It must be set before gRPC is imported.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    # NumPy would start a thread for each core, which the bots' small matrices cannot use.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Tracebacks stay plain: a pretty one could print a token or a hidden card.
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_facedown)
    chosen = next((word for word in sys.argv[1:] if word in COMMANDS), None)
    for name, summary in COMMANDS.items():
        # Only the chosen command is imported, so that each starts quickly.
        module = f"facedown.cli.{name.replace('-', '_')}"
        command = import_module(module).command if name == chosen else lambda: None
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name, help=None if name == chosen else summary)(command)
    for warning in variables.warnings():
        print(warning, file=sys.stderr)
    try:
        app(prog_name="facedown")
    except MemoryError:  # Python would exit with 1, which says that a record failed its audit
        print("There is not enough memory for this input.", file=sys.stderr)
        raise SystemExit(2) from None
