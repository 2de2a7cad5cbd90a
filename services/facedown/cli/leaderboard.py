"""`facedown leaderboard`."""

from typing import Annotated

import typer
from rich.table import Table as Grid

from facedown.cli import connecting
from facedown.cli.connecting import Remote
from facedown.cli.json_output import Json, as_dict, print_json
from facedown.cli.output import console
from facedown.cli.result_text import PROVISIONAL, name_of, rating_text
from facedown.terminal.text import safe_message


def command(
    game: Annotated[str, typer.Argument(help="Such as cockroach.", show_default=False)],
    limit: Annotated[int, typer.Option(min=1, help="List at most this many.")] = 50,
    server: connecting.Server = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
    as_json: Json = False,
) -> None:
    """List a game's rated players, best first."""
    found = Remote(server, tls, tls_ca).run(lambda client: client.get_leaderboard(game, most=limit + 1))
    entries, more = found[:limit], len(found) > limit
    if as_json:
        return print_json({"entries": [*map(as_dict, entries)], "more": more})
    if not entries:
        return console.print("Nobody has played a rated game of it yet.")
    grid = Grid("Rank", "Rating", "Games", "Player", "Name", box=None, pad_edge=False)
    for column in grid.columns[:3]:
        column.justify = "right"
    grid.columns[3].no_wrap = True
    for each in map(safe_message, entries):
        grid.add_row(str(each.rank), rating_text(each), str(each.games), each.player.id, name_of(each.player))
    console.print(grid)
    if any(each.provisional for each in entries):
        console.print(PROVISIONAL)
    return console.print("There are more: raise --limit.") if more else None
