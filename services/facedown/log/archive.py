"""The archive: gzipped records at an fsspec URL, and the proof that every worker can read it."""

import asyncio
import gzip
import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import PurePosixPath
from typing import TypeVar

import structlog

from facedown.log.json_lines import Unreadable, text_of
from facedown.log.names import HOST, is_table_id, key
from facedown.log.records import Record, record_text
from facedown.log.refused import REFUSED, Refused
from facedown.log.servers import Servers
from facedown.table.events import Entry
from facedown.table.refusals import BrokenLog, Refusal

T = TypeVar("T")

RECORD, REFUSALS = ".jsonl.gz", ".refused.json"
READERS = key(HOST, "readers")  # the id of each archive that a worker reads, scored by when it last said so
NO_ARCHIVE = "none"
PATIENCE = 300  # seconds, so that a hung file system does not stop the jobs for good
VOUCH_SECONDS = 5
VOUCH_LASTS = 30_000  # ms

logger = structlog.get_logger()


class BadArchive(ValueError):
    """A URL that cannot be used, with a sentence for the host."""


class Clash(Exception):
    """The archive holds another history of this table."""


class Archive:
    """Every failure to reach it is raised as the Refusal STORE_UNAVAILABLE."""

    def __init__(self, url: str) -> None:
        import fsspec  # slow to import, and often not needed

        try:
            self._files, self._root = fsspec.url_to_fs(url)
        except (ValueError, ImportError, OSError, TypeError) as error:
            raise BadArchive(f"Cannot use the archive's URL: {error}") from None
        self._is_local = "file" in self._files.protocol
        self._cached = lru_cache(maxsize=16)(self._entries)  # a log is read page by page

    async def identity(self) -> str:
        """A random id that is kept in the archive, so that two folders of one name can be told apart."""

        def read_or_make() -> str:
            path = f"{self._root}/archive-id"
            if not self._files.exists(path):
                self._write(path, secrets.token_hex(16).encode())
            return str(self._files.cat_file(path).decode().strip())

        return await _off_loop(read_or_make)

    async def entries(self, table_id: str) -> list[Entry]:
        return await _off_loop(lambda: self._cached(table_id))

    async def intact_entries(self, table_id: str) -> list[Entry]:
        """Empty if the file is missing or damaged."""
        return await _off_loop(lambda: self._readable(table_id))

    async def refused(self, table_id: str) -> Refused:
        def read() -> Refused:
            with suppress(FileNotFoundError):
                return REFUSED.validate_json(self._files.cat_file(self._path(table_id, REFUSALS)))
            return {}

        return await _off_loop(read)

    async def table_ids(self) -> list[str]:
        names = [PurePosixPath(path).name for path in await _off_loop(lambda: self._files.find(self._root))]
        return [name.removesuffix(RECORD) for name in names if is_table_id(name.removesuffix(RECORD))]

    async def put(self, table_id: str, entries: list[Entry]) -> None:
        """Mends a file that is missing, torn or short. Raises Clash rather than replace another history."""

        def put() -> None:
            found = self._readable(table_id)
            if found != entries[: len(found)]:
                raise Clash
            if found != entries:
                packed = gzip.compress(record_text(table_id, entries).encode(), compresslevel=3)
                self._write(self._path(table_id, RECORD), packed)

        await _off_loop(put)

    async def secure(self, table_id: str, entries: list[Entry], refused: Refused) -> bool:
        """True once the record has been read back as `entries`, and is on disk with the refused moves."""

        def secure() -> bool:
            if not entries or self._readable(table_id) != entries:
                return False
            if refused:
                self._write(self._path(table_id, REFUSALS), REFUSED.dump_json(refused))
                self._sync(self._path(table_id, REFUSALS))
            self._sync(self._path(table_id, RECORD))
            return True

        return await _off_loop(secure)

    def _readable(self, table_id: str) -> list[Entry]:
        with suppress(FileNotFoundError, Unreadable, BrokenLog):
            return self._entries(table_id)
        return []

    def _path(self, table_id: str, suffix: str) -> str:
        return f"{self._root}/{table_id[:2]}/{table_id}{suffix}"

    def _entries(self, table_id: str) -> list[Entry]:
        return list(Record(text_of(self._files.cat_file(self._path(table_id, RECORD)))))

    def _write(self, path: str, data: bytes) -> None:
        self._files.makedirs(path.rpartition("/")[0], exist_ok=True)
        if self._is_local:  # an object store replaces a file at once by itself
            self._files.pipe_file(partial := f"{path}.{secrets.token_hex(4)}.partial", data)
            os.replace(partial, path)
        else:
            self._files.pipe_file(path, data)

    def _sync(self, path: str) -> None:
        for each in (path, path.rpartition("/")[0], self._root) if self._is_local else ():
            descriptor = os.open(each, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def open_archive(url: str) -> Archive | None:
    return Archive(url) if url else None


async def _off_loop(work: Callable[[], T]) -> T:
    try:
        return await asyncio.wait_for(asyncio.to_thread(work), PATIENCE)
    except Clash:
        raise
    except Exception as error:  # each file system has errors of its own
        message = f"The host cannot use its archive just now ({type(error).__name__})."
        raise Refusal("STORE_UNAVAILABLE", message) from error


async def vouch(servers: Servers, archive: Archive | None) -> None:
    """Tell the jobs which archive this worker can read."""
    identity = NO_ARCHIVE
    try:
        if archive:
            identity = await asyncio.wait_for(archive.identity(), VOUCH_SECONDS)
    except (Refusal, TimeoutError) as fault:
        logger.warning("the archive cannot be read", why=str(fault) or "It does not answer.")
    await servers.run(HOST, ("ZADD", READERS, servers.node(HOST).clock.now(), identity), confirm=False)


async def keep_vouching(servers: Servers, archive: Archive | None) -> None:
    while True:
        with suppress(Refusal):
            await vouch(servers, archive)
        await asyncio.sleep(VOUCH_SECONDS)


async def archives_in_use(servers: Servers) -> set[str]:
    """The ids of the archives that the running workers read. Empty if no worker runs."""
    lately = servers.node(HOST).clock.now() - VOUCH_LASTS
    [found] = await servers.run(HOST, ("ZRANGEBYSCORE", READERS, lately, "+inf"), confirm=False)
    return {identity.decode() for identity in found}
