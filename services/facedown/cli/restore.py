"""`facedown restore`."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Annotated

import typer

from facedown.cli import hosting, storage
from facedown.cli.output import fail
from facedown.cli.rebuild import fail_if_halted
from facedown.host.sections import all_sections
from facedown.records.json_lines import Unreadable
from facedown.store.backup import finish_restore, rebuild_all, restore
from facedown.store.backup_file import Backup
from facedown.table_store.archive_readers import archives_in_use
from facedown.table_store.log import TableLog


def command(
    file: Annotated[Path, typer.Argument(help="A file from 'facedown backup', or - for standard input.")],
    redis: hosting.Redis = None,
    data: storage.Data = None,
    archive: hosting.Archive = None,
    replicas: hosting.Replicas = None,
) -> None:
    """Load a backup into a deployment that has no tables or players. Play goes on there with the same tokens.

    If it is stopped, run it again.
    """
    settings = hosting.settings_from(redis=redis, data=data, archive=archive, replicas=replicas)

    async def work(log: TableLog) -> None:
        copied = await restore(log.servers, all_sections(log), backup)
        rebuilt = await rebuild_all(all_sections(log))
        if backup.manifest.admin_token and storage.uses_data_folder(settings):
            settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
            (token_file := settings.data / "admin-token").touch(mode=0o600)
            token_file.write_text(f"{backup.manifest.admin_token}\n")
        await finish_restore(log.servers)
        print(f"Restored {storage.backup_summary(copied)}.")
        if await archives_in_use(log.servers):
            print("Restart the workers that run on this Redis, so that they take up the restored secrets.")
        fail_if_halted(rebuilt)

    try:
        with _opened(file) as opened:
            backup = Backup(opened)
            storage.with_log(settings, work, may_create=True)
    except Unreadable as fault:
        fail(f"Cannot read {file}. {fault} Nothing was restored.", 2)
    except OSError as error:
        fail(f"Cannot use {error.filename or file}: {error.strerror}.", 2)


@contextmanager
def _opened(file: Path) -> Iterator[IO[bytes]]:
    is_piped = file == Path("-")
    with TemporaryFile() if is_piped else file.open("rb") as opened:
        if is_piped:  # a zip file is read from its end
            shutil.copyfileobj(sys.stdin.buffer, opened)
        yield opened
