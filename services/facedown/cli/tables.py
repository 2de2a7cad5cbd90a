"""`facedown tables`: the host's view of its tables. It shows no hidden card."""

from typing import Annotated, Literal

import typer
from rich.table import Table as Grid
from rich.text import Text

from facedown.cli import connecting
from facedown.cli.connecting import Remote, read_token
from facedown.cli.json_output import Json, as_dict, print_json
from facedown.cli.output import console, plain
from facedown.client import AsyncClient
from facedown.terminal import drawing
from facedown.terminal.scene import Scene
from facedown.terminal.text import labelled, safe_message, safe_text
from facedown.v1 import table_pb2 as pb
from facedown.wire.games import read_options

command = typer.Typer(help="List, inspect and close tables. Without a subcommand, it lists them.")

TableId = Annotated[str, typer.Argument(metavar="TABLE", help="The table's id.", show_default=False)]
Game = Annotated[str, typer.Option("--game", help="Only tables of this game.", show_default=False)]
State = Annotated[
    Literal["open", "revealing", "playing"] | None,
    typer.Option("--state", help="Only tables in this state.", show_default=False),
]


@command.callback(invoke_without_command=True)
def _tables(
    context: typer.Context,
    server: connecting.Server = None,
    token: connecting.Token = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
    as_json: Json = False,
    game: Game = "",
    state: State = None,
) -> None:
    if context.invoked_subcommand is None:
        return list_tables(server, token, tls, tls_ca, as_json, game, state)
    # The options mean the same before the subcommand as after it.
    context.default_map = {context.invoked_subcommand: context.params}
    return None


@command.command("list")
def list_tables(
    server: connecting.Server = None,
    token: connecting.Token = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
    as_json: Json = False,
    game: Game = "",
    state: State = None,
) -> None:
    """List every table that has not ended, and every halted one. It needs the admin token."""
    admin = read_token(token)
    listing = Remote(server, tls, tls_ca).run(
        lambda client: client.list_tables(all_live=True, token=admin, game=game, state=state or "")
    )
    if as_json:
        return print_json(
            {"tables": [*map(as_dict, listing.tables)], "halted_table_ids": [*listing.halted_table_ids]}
        )
    grid = Grid("Table", "Game", "State", "Seats", "Bots", "Made (UTC)", box=None, pad_edge=False)
    grid.columns[0].no_wrap = True
    for table_id in listing.halted_table_ids:
        grid.add_row(plain(table_id), "", Text("halted", "bold red"))
    for table in map(safe_message, listing.tables):
        taken = sum(player.presence != pb.PRESENCE_FREE for player in table.players)
        bots = sum(bool(player.bot) for player in table.players)
        made = f"{table.create_time.ToDatetime():%Y-%m-%d %H:%M}"
        grid.add_row(table.id, table.game, _state(table), f"{taken}/{len(table.players)}", str(bots), made)
    return console.print(
        grid if grid.rows else "No such table is live." if game or state else "No table is live."
    )


@command.command()
def inspect(
    table_id: TableId,
    server: connecting.Server = None,
    token: connecting.Token = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
    as_json: Json = False,
) -> None:
    """Show a table as a spectator sees it, with its settings and clocks. The table is not told."""
    bearer = read_token(token)

    async def work(client: AsyncClient) -> None:
        found = await client.get_table(table_id, bearer)
        if as_json:
            found.update.ClearField("table")
            return print_json({"table": as_dict(found.table), "update": as_dict(found.update)})
        game = next(game for game in await client.describe_games() if game.name == found.table.game)
        scene = Scene(safe_message(game), safe_message(found.table), safe_message(found.update), found.seat)
        return console.print(_settings_grid(scene.table, scene.update), drawing.table(scene))

    Remote(server, tls, tls_ca).run(work)


@command.command()
def close(
    table_id: TableId,
    server: connecting.Server = None,
    token: connecting.Token = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
    as_json: Json = False,
) -> None:
    """End a table with no result. Its players are told. It needs the admin's or the owner's token."""
    bearer = read_token(token)
    closed = Remote(server, tls, tls_ca).run(lambda client: client.close_table(table_id, bearer))
    if as_json:
        return print_json({"table_id": table_id, **as_dict(closed)})
    return console.print(f"Closed {plain(table_id)} at event {closed.seq}.")


def _settings_grid(table: pb.Table, update: pb.Update) -> Grid:
    options = read_options(table.game, table.options).items()
    waiting = (
        each.seat + (f" until {each.deadline.ToDatetime():%H:%M:%S}" if each.HasField("deadline") else "")
        for each in update.waiting
    )
    clocks = (f"{seconds} s" if seconds else "none" for seconds in (table.turn_seconds, table.window_seconds))
    return labelled(
        (
            "Table",
            table.id
            + ", rated" * table.rated
            + ", listed" * table.listed
            + ", open record" * table.open_record,
        ),
        ("State", _state(table) + (f" ({table.close_reason})" if table.close_reason else "")),
        ("Made", f"{table.create_time.ToDatetime():%Y-%m-%d %H:%M:%S} UTC"),
        ("Last event", f"{update.seq}, at {update.time.ToDatetime():%Y-%m-%d %H:%M:%S} UTC"),
        ("Waits for", ", ".join(waiting)),
        ("Clocks", "turn {}, window {}".format(*clocks)),
        (
            "Options",
            safe_text(
                ", ".join(f"{name}={value}" for name, value in options if not isinstance(value, list | dict))
            ),
        ),
        ("Commitment", table.commitment.hex()),
        ("Host key", table.host_key.hex()),
    )


def _state(table: pb.Table) -> str:
    return pb.TableState.Name(table.state).removeprefix("TABLE_STATE_").lower()
