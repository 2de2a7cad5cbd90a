"""Where a command gets a record: from a file, from standard input, or from a server by its table's id."""

import os
import sys

from facedown.cli.connecting import Remote, read_token
from facedown.client import AsyncClient, FacedownError
from facedown.records.json_lines import LARGEST_FILE, Unreadable
from facedown.table.events import is_table_id
from facedown.v1 import audit_service_pb2 as pb

CHUNK = 1 << 20  # bytes


async def download_record(client: AsyncClient, table_id: str, token: str) -> bytes:
    """Gives the whole record: if the stream breaks, the download starts again."""
    pages: list[str] = []

    def start_again() -> pb.ExportRecordRequest:
        pages.clear()
        return pb.ExportRecordRequest(table_id=table_id)

    async for response in client.connection.stream(start_again, pb.ExportRecordResponse, token):
        pages.append(response.lines)
    return "".join(pages).encode()


def read_source(source: str, remote: Remote, token: str | None) -> bytes:
    """Raises Unreadable. If `source` is both a table's id and a file's name, the file is read."""

    async def export(client: AsyncClient) -> bytes:
        try:
            return await download_record(client, source, read_token(token))
        except FacedownError as error:
            raise Unreadable(remote.explain(error)) from None

    return remote.run(export) if is_table_id(source) and not os.path.exists(source) else file_bytes(source)


def file_bytes(name: str) -> bytes:
    """Raises Unreadable. It stops reading once the file is too large."""
    data = bytearray()
    try:
        with open(sys.stdin.fileno() if name == "-" else name, "rb", closefd=name != "-") as file:
            while len(data) <= LARGEST_FILE and (chunk := file.read(CHUNK)):
                data += chunk
    except OSError as error:
        raise Unreadable(f"{error.strerror}.") from None
    return bytes(data)
