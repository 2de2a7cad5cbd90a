"""`facedown players`: the host looks a player up, exports it or deletes it."""

import sys
from typing import Annotated

import typer
from google.protobuf.timestamp_pb2 import Timestamp
from rich.table import Table as Grid

from facedown.cli import connecting
from facedown.cli.connecting import Remote, read_token
from facedown.cli.json_output import Json, as_dict, print_json
from facedown.cli.output import console, fail, plain
from facedown.client import AsyncClient
from facedown.terminal.text import labelled, safe_message
from facedown.v1 import player_service_pb2 as pb
from facedown.v1.table_pb2 import TableState

command = typer.Typer(help="Find, show, export and delete players. Without a subcommand, it lists them.")

PlayerId = Annotated[str, typer.Argument(metavar="PLAYER", help="The player's id.", show_default=False)]
Name = Annotated[
    str, typer.Option("--name", help="Only those whose name looks like this.", show_default=False)
]
Limit = Annotated[int, typer.Option("--limit", min=1, help="List at most this many.")]
LIMIT = 50


@command.callback(invoke_without_command=True)
def _players(
    context: typer.Context,
    name: Name = "",
    limit: Limit = LIMIT,
    server: connecting.Server = None,
    token: connecting.Token = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
    as_json: Json = False,
) -> None:
    if context.invoked_subcommand is None:
        return list_players(name, limit, server, token, tls, tls_ca, as_json)
    # The options mean the same before the subcommand as after it.
    context.default_map = {context.invoked_subcommand: context.params}
    return None


@command.command("list")
def list_players(
    name: Name = "",
    limit: Limit = LIMIT,
    server: connecting.Server = None,
    token: connecting.Token = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
    as_json: Json = False,
) -> None:
    """List players, newest first. It needs the admin token."""
    admin = read_token(token)

    async def work(client: AsyncClient) -> tuple[list[pb.Profile], bool]:
        request, players = pb.ListPlayersRequest(name=name), list[pb.Profile]()
        while True:
            request.page_size = min(limit - len(players), 200)
            page = await client.call(request, pb.ListPlayersResponse, admin)
            players += page.players
            if not page.next_page_token or len(players) == limit:
                return players, bool(page.next_page_token)
            request.page_token = page.next_page_token

    players, more = Remote(server, tls, tls_ca).run(work)
    if as_json:
        return print_json({"players": [*map(as_dict, players)], "more": more})
    grid = Grid("Player", "Made (UTC)", "Name", box=None, pad_edge=False)
    grid.columns[0].no_wrap = True
    for player in map(safe_message, players):
        grid.add_row(player.id, _time(player.create_time), player.name)
    console.print(grid if players else "No player has such a name." if name else "There are no players.")
    return console.print("There are more: raise --limit, or give a --name.") if more else None


@command.command()
def show(
    player_id: PlayerId,
    server: connecting.Server = None,
    token: connecting.Token = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
    as_json: Json = False,
) -> None:
    """Show a player's name. With the admin's token or its own, also its devices and live seats."""
    bearer = read_token(token)

    async def work(client: AsyncClient) -> tuple[pb.GetPlayerResponse, pb.ListSeatsResponse]:
        found = await client.call(pb.GetPlayerRequest(player_id=player_id), pb.GetPlayerResponse, bearer)
        if not found.HasField("details"):
            return found, pb.ListSeatsResponse()
        request = pb.ListSeatsRequest(player_id=player_id)
        return found, await client.call(request, pb.ListSeatsResponse, bearer)

    found, seats = Remote(server, tls, tls_ca).run(work)
    if as_json:
        return print_json(as_dict(found) | (as_dict(seats) if found.HasField("details") else {}))
    return console.print(_player_grid(safe_message(found), safe_message(seats)))


@command.command()
def export(
    player_id: PlayerId,
    server: connecting.Server = None,
    token: connecting.Token = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
) -> None:
    """Write all that the host holds about a player to standard output. Admin's token, or its own."""
    bearer = read_token(token)

    async def work(client: AsyncClient) -> None:
        request = pb.ExportPlayerRequest(player_id=player_id)
        while True:
            page = await client.call(request, pb.ExportPlayerResponse, bearer)
            sys.stdout.write(page.lines)
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    Remote(server, tls, tls_ca).run(work)


@command.command()
def delete(
    player_id: PlayerId,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    server: connecting.Server = None,
    token: connecting.Token = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
) -> None:
    """Delete a player for good, and erase its names, chat and notes. Admin's token, or its own."""
    remote, bearer = Remote(server, tls, tls_ca), read_token(token)
    look_up = pb.GetPlayerRequest(player_id=player_id)
    player = remote.run(lambda client: client.call(look_up, pb.GetPlayerResponse, bearer)).player
    if player.deleted:
        return console.print(f"{plain(player.id)} is deleted already.")
    if not (yes or typer.confirm(f"Delete {plain(player.name)} ({plain(player.id)}) for good?", err=True)):
        fail("Nothing was deleted.")
    request = pb.DeletePlayerRequest(player_id=player.id)
    remote.run(lambda client: client.call(request, pb.DeletePlayerResponse, bearer))
    return console.print(f"Deleted {plain(player.id)}. Its erasure goes on in the background.")


def _player_grid(found: pb.GetPlayerResponse, seats: pb.ListSeatsResponse) -> Grid:
    player, details, has_details = found.player, found.details, found.HasField("details")
    if player.deleted:
        erasure = ", and being erased" if details.erasing else " and erased"
        return labelled(("Player", player.id), ("State", "deleted" + erasure * has_details))
    devices = (
        f"{each.number}, since {_time(each.create_time)} UTC ({each.method.replace('_', ' ')})"
        for each in details.devices
    )
    held = (
        f"{each.table_id} {each.seat}, {each.game}, "
        + TableState.Name(each.state).removeprefix("TABLE_STATE_").lower()
        for each in seats.seats
    )
    private = (
        ("Kind", "linked to an outside account" if details.linked else "guest"),
        *(("Device", each) for each in devices),
        *(("Seat", each) for each in held),
    )
    made = ("Made", f"{_time(player.create_time)} UTC")
    return labelled(("Player", player.id), ("Name", player.name), made, *private * has_details)


def _time(time: Timestamp) -> str:
    return f"{time.ToDatetime():%Y-%m-%d %H:%M}"
