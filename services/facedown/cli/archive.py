"""`facedown archive`."""

from typing import Annotated, Literal

import typer

from facedown.archive.files import path_of
from facedown.audit.verdicts import counted
from facedown.cli import hosting, storage
from facedown.cli.output import fail
from facedown.table_store.archive_check import check_archive
from facedown.table_store.log import TableLog


def command(
    action: Annotated[Literal["check"], typer.Argument(help="What to do.")],
    redis: hosting.Redis = None,
    data: storage.Data = None,
    archive: hosting.Archive = None,
) -> None:
    """Audit every record in the archive, and look for those that Redis says should be there.

    It changes nothing, and is safe during play. Exits with 1 if a record is missing, cut or corrupt.
    """

    async def check(log: TableLog) -> int:
        if log.archive is None:
            fail("Name the archive with --archive or FACEDOWN_ARCHIVE.", 2)
        tables = damaged = 0
        async for table_id, fault in check_archive(log.servers, log.archive):
            tables, damaged = tables + 1, damaged + bool(fault)
            if fault:
                print(f"{path_of(table_id)}: {fault}.", flush=True)
        print(f"Checked {counted(tables, 'table')}: {damaged:,} damaged.")
        return 1 if damaged else 0

    raise SystemExit(storage.with_log(hosting.settings_from(redis=redis, data=data, archive=archive), check))
