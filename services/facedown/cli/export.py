"""`facedown export`."""

import json
import sys
from typing import Annotated

import typer
from google.protobuf.json_format import MessageToDict

from facedown.cli.connecting import Remote, Server, Tls, TlsCa, Token, read_token
from facedown.cli.output import plain
from facedown.client import AsyncClient


def command(
    table: Annotated[str, typer.Argument(help="The table's id.", show_default=False)],
    history: Annotated[
        bool, typer.Option("--history", help="Write only the updates that this token's seat was sent.")
    ] = False,
    server: Server = None,
    token: Token = None,
    tls: Tls = False,
    tls_ca: TlsCa = None,
) -> None:
    """Write a table's record to standard output, as JSON Lines.

    A seat gets it once the table has ended, and until then can get its own --history.
    The admin gets it at any time, and a table that is in play is told.
    """

    async def work(client: AsyncClient) -> bytes:
        if not history:
            return (await client.export_record(plain(table), read_token(token))).encode()
        updates = await client.get_history(plain(table), read_token(token))
        return "".join(json.dumps({"update": MessageToDict(each)}) + "\n" for each in updates).encode()

    sys.stdout.buffer.write(Remote(server, tls, tls_ca).run(work))
