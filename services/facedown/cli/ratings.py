"""`facedown ratings`."""

from typing import Annotated

import typer
from rich.table import Table as Grid

from facedown.audit.verdicts import counted
from facedown.cli import connecting
from facedown.cli.connecting import Remote
from facedown.cli.json_output import Json, as_dict, print_json
from facedown.cli.output import console
from facedown.cli.own_player import Name, required_player
from facedown.cli.result_text import name_of, time_text
from facedown.client import AsyncClient
from facedown.terminal.text import safe_message
from facedown.v1 import club_service_pb2 as pb


def command(
    player: Annotated[str, typer.Argument(help="A player's id.", show_default="you")] = "",
    limit: Annotated[int, typer.Option(min=0, help="Show this many of each rating's last changes.")] = 10,
    name: Name = None,
    server: connecting.Server = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
    as_json: Json = False,
) -> None:
    """Show a player's rating and rank at each game, and how the rating has moved."""

    async def work(client: AsyncClient) -> tuple[pb.GetRatingsResponse, dict[str, list[pb.RatingPoint]]]:
        player_id = player or (await required_player(client, name)).player_id
        found = await client.get_ratings(player_id=player_id)
        return found, {
            each.game: await client.get_rating_history(each.game, player_id=player_id, most=limit)
            for each in found.ratings
        }

    found, history = Remote(server, tls, tls_ca).run(work)
    if as_json:
        points = {game: [*map(as_dict, points)] for game, points in history.items()}
        return print_json(as_dict(found) | {"history": points})
    shown = safe_message(found)
    console.print(f"Player {shown.player.id}: {name_of(shown.player)}")
    for entry, game in zip(shown.ratings, history, strict=True):
        rating = f"{entry.rating}{' (provisional)' * entry.provisional}"
        console.print(f"\n{entry.game}: {rating}, rank {entry.rank}, {counted(entry.games, 'rated game')}")
        if history[game]:
            console.print(_history_grid(history[game]))
    return None if shown.ratings else console.print("No rated game yet.")


def _history_grid(points: list[pb.RatingPoint]) -> Grid:
    grid = Grid("Game", "Ended (UTC)", "Change", "Rating", box=None, pad_edge=False)
    for number in 0, 2, 3:
        grid.columns[number].justify = "right"
    for each in points:
        grid.add_row(str(each.games), time_text(each.end_time), f"{each.change:+}", str(each.rating))
    return grid
