"""`facedown keys`."""

from typing import Annotated, Literal

import typer

from facedown.cli import hosting, storage
from facedown.store.host_keys import HostKeys
from facedown.table_store.log import TableLog


def command(
    action: Annotated[Literal["show", "rotate"], typer.Argument(help="What to do.")] = "show",
    redis: hosting.Redis = None,
    data: storage.Data = None,
    replicas: hosting.Replicas = None,
) -> None:
    """Show the host's public signing keys, the current one first, or rotate to a new one.

    After a rotation, new tables get the new key at once. Every other table keeps its own.
    """

    async def work(log: TableLog) -> None:
        keys = await HostKeys.load(log.servers)
        current = await (keys.rotate() if action == "rotate" else keys.current())
        print(current, "current")
        for public in await keys.public_keys():
            if public != current:
                print(public, "retired")

    storage.with_log(hosting.settings_from(redis=redis, data=data, replicas=replicas), work)
