"""`facedown results`."""

import json
from typing import Annotated

import typer

from facedown.cli import connecting
from facedown.cli.connecting import Remote, read_token
from facedown.cli.json_output import Json, as_dict, print_json
from facedown.cli.output import fail
from facedown.cli.own_player import Name, own_player, required_player
from facedown.cli.result_text import result_lines
from facedown.client import AsyncClient
from facedown.terminal.text import safe_message


def command(
    game: Annotated[str, typer.Argument(help="Only this game's.", show_default=False)] = "",
    player: Annotated[str, typer.Option(metavar="ID", help="Only this player's.", show_default=False)] = "",
    mine: Annotated[bool, typer.Option("--mine", help="Only yours.")] = False,
    limit: Annotated[int, typer.Option(min=1, help="List at most this many.")] = 20,
    follow: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=10**15,
            metavar="SEQ",
            help="Print each result and void after this entry (0 for all) as a line of JSON, with no end. "
            "It needs a game, and the admin token.",
        ),
    ] = None,
    name: Name = None,
    server: connecting.Server = None,
    token: connecting.Token = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
    as_json: Json = False,
) -> None:
    """List the games that have passed their audit, newest first.

    A table's id is shown if the table was listed or you played at it. 'facedown replay TABLE' takes it.
    """
    bearer = read_token(token)
    if mine and player:
        fail("Give either --mine or --player.", 2)
    if follow is not None and (mine or player or not game):
        fail("--follow takes all the results of one game, as in: facedown results cockroach --follow 0", 2)

    async def following(client: AsyncClient) -> None:
        async for entry in client.watch_results(game, bearer, after_seq=follow or 0):
            print(json.dumps(as_dict(entry)), flush=True)

    async def listing(client: AsyncClient) -> None:
        own = await (required_player if mine else own_player)(client, name)
        found = await client.list_results(
            player_id=own.player_id if own and mine else player,
            game=game,
            most=limit + 1,
            token=bearer or (own.token if own else ""),
        )
        if as_json:
            return print_json({"results": [*map(as_dict, found[:limit])], "more": len(found) > limit})
        for result in found[:limit]:
            print(*result_lines(safe_message(result)), sep="\n")
        if len(found) > limit:
            print("There are more: raise --limit.")
        return None if found else print("There are no results. A game has one once it has passed its audit.")

    Remote(server, tls, tls_ca).run(listing if follow is None else following)
