"""Where a command gets a record: from a file, from standard input, or from a server by its table's id."""

import os
import sys

from facedown.cli.connecting import Remote, read_token
from facedown.cli.own_player import own_player
from facedown.client import AsyncClient, FacedownError
from facedown.records.json_lines import LARGEST_FILE, Unreadable, too_large
from facedown.table.events import is_table_id

CHUNK = 1 << 20  # bytes


def read_source(source: str, remote: Remote, token: str | None, name: str | None = None) -> bytes:
    """Raises Unreadable. If `source` is both a table's id and a file's name, the file is read.

    With no token, it asks as this device's player of that name, if there is one.
    """

    async def export(client: AsyncClient) -> bytes:
        try:
            own = None if token else await own_player(client, name)
            return (await client.export_record(source, own.token if own else read_token(token))).encode()
        except FacedownError as error:
            raise Unreadable(remote.explain(error)) from None

    return remote.run(export) if is_table_id(source) and not os.path.exists(source) else file_bytes(source)


def file_bytes(name: str) -> bytes:
    """Raises Unreadable. It stops reading once the file is too large."""
    data = bytearray()
    try:
        with open(sys.stdin.fileno() if name == "-" else name, "rb", closefd=name != "-") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe
            while max(size, len(data)) <= LARGEST_FILE and (chunk := file.read(CHUNK)):
                data += chunk
    except OSError as error:
        raise Unreadable(f"{error.strerror}.") from None
    if max(size, len(data)) > LARGEST_FILE:
        raise too_large(LARGEST_FILE)
    return bytes(data)
