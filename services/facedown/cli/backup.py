"""`facedown backup`."""

import glob
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Annotated

import typer

from facedown.archive.storage import ABANDONED_AFTER
from facedown.cli import hosting, storage
from facedown.cli.output import fail
from facedown.host.sections import all_sections
from facedown.store.backup import back_up


def command(
    file: Annotated[Path, typer.Argument(help="The zip file to write, or - for standard output.")],
    redis: hosting.Redis = None,
    data: storage.Data = None,
    archive: hosting.Archive = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write live games, archives, disputes, players, results and keys to one file. Play may go on meanwhile.

    The file holds the signing keys and every hidden card: keep it as safe as Redis.
    """
    settings = hosting.settings_from(redis=redis, data=data, archive=archive)
    if file == Path("-") and sys.stdout.isatty():
        fail("A backup is a zip file. Name a file, or redirect standard output.", 2)
    if file.exists() and not force:
        fail(f"{file} exists. Choose another name, or replace it with --force.", 2)
    token_file = settings.data / "admin-token"
    try:
        has_token = storage.uses_data_folder(settings) and token_file.exists()
        token = token_file.read_text().strip() if has_token else ""
        with _atomic_file(file) as opened:
            copied = storage.with_log(
                settings, lambda log: back_up(log.servers, all_sections(log), opened, token)
            )
    except OSError as error:
        fail(f"Cannot write {file}: {error.strerror}.")
    storage.to_stderr(f"Backed up {storage.backup_summary(copied)}.")
    if left_out := [stream_id for _, stream_id in copied.broken]:
        fail(f"Left out, since their logs are missing or cannot be read: {' '.join(left_out)}")


@contextmanager
def _atomic_file(file: Path) -> Iterator[IO[bytes]]:
    """The file appears only once it is complete and on disk, and only its owner can read it."""
    if file == Path("-"):
        yield sys.stdout.buffer
        return
    for abandoned in file.parent.glob(f".{glob.escape(file.name)}.????????.partial"):
        if abandoned.stat().st_mtime < time.time() - ABANDONED_AFTER:
            abandoned.unlink()
    with NamedTemporaryFile(
        dir=file.parent, prefix=f".{file.name}.", suffix=".partial", delete=False
    ) as partial:
        try:
            yield partial
            partial.flush()
            os.fsync(partial.fileno())
            os.replace(partial.name, file)
        finally:
            Path(partial.name).unlink(missing_ok=True)
