"""For commands that can act as the player that `facedown play` made on this device."""

from typing import Annotated

import typer

from facedown.cli.output import fail
from facedown.client import AsyncClient
from facedown.terminal.errors import UserError
from facedown.terminal.saved_players import SavedPlayer, login_name, signed_in

Name = Annotated[
    str | None,
    typer.Option(envvar="FACEDOWN_NAME", help="Which player, as in 'facedown play'.", show_default="login"),
]


async def own_player(client: AsyncClient, name: str | None) -> SavedPlayer | None:
    """None also if it has been signed out, or this device cannot keep players."""
    try:
        return await signed_in(client, login_name() if name is None else name)
    except (UserError, OSError):
        return None


async def required_player(client: AsyncClient, name: str | None) -> SavedPlayer:
    if (saved := await own_player(client, name)) is None:
        chosen = login_name() if name is None else name
        fail(f"'{chosen}' is not signed in at this host. Choose a player with --name, or by its id.")
    return saved
