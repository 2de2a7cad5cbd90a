"""Opens a host's Redis and archive for a command, from a URL or from the data folder of `facedown serve`."""

import sys
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

from filelock import FileLock, Timeout

from facedown.archive.files import open_archive
from facedown.archive.storage import BadArchive
from facedown.audit.verdicts import counted
from facedown.cli import hosting
from facedown.cli.output import fail
from facedown.settings import Settings
from facedown.store.private_server import NoServer, private_server, private_url
from facedown.store.sections import CannotCopy, Tally
from facedown.store.servers import connect
from facedown.store.urls import BadUrl
from facedown.table.refusals import Refusal
from facedown.table_store.log import TableLog

T = TypeVar("T")

Data = Annotated[Path | None, hosting.flag("data")]

to_stderr = partial(print, file=sys.stderr, flush=True)


def uses_data_folder(settings: Settings) -> bool:
    """Whether the deployment is one of `facedown serve`, with its archive and admin token in a folder."""
    return not settings.redis or "data" in settings.model_fields_set


def with_log(settings: Settings, work: Callable[[TableLog], Awaitable[T]], may_create: bool = False) -> T:
    async def connected(url: str) -> T:
        own = str((settings.data / "archive").resolve()) if uses_data_folder(settings) else ""
        archive = open_archive(settings.archive or own)
        servers = await connect(url, settings.replicas)
        try:
            return await work(TableLog(servers, archive))
        except Refusal as refusal:
            fail(f"{refusal} {refusal.__cause__ or ''}".strip())
        finally:
            await servers.close()

    try:
        with ExitStack() as stack:
            url = settings.redis or _private_redis_url(settings.data, may_create, stack)
            return hosting.run(connected(url))
    except (BadUrl, BadArchive) as fault:
        fail(str(fault), 2)
    except (NoServer, CannotCopy) as fault:
        fail(str(fault))


def _private_redis_url(data: Path, may_create: bool, stack: ExitStack) -> str:
    """The folder's own Redis: that of a running `serve`, or one started for as long as the command runs."""
    if not may_create and not (data / "redis").is_dir():
        fail(
            f"{data} holds no data of 'facedown serve'. Name a folder with --data, or a Redis with --redis.",
            2,
        )
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        stack.enter_context(FileLock(data / "serve.lock", timeout=0))
        return stack.enter_context(private_server(data / "redis", to_stderr))
    except Timeout:
        return private_url(data / "redis")
    except OSError as error:
        fail(f"Cannot use the data folder {data}: {error.strerror}.")


def backup_summary(copied: Tally) -> str:
    """What a backup holds, in words."""
    kinds = ["table", "dispute"] + [kind for kind in ("player", "tournament") if copied.counts[f"{kind}s"]]
    things = (counted(copied.counts[f"{kind}s"], kind) for kind in kinds)
    return f"{', '.join(things)} and the keys"
