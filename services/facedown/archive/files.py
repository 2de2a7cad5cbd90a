"""The archive: gzipped records at an fsspec URL."""

import asyncio
import gzip
import os
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import PurePosixPath
from typing import TypeVar

from facedown.records.json_lines import Unreadable, text_of
from facedown.records.record import Record, record_text
from facedown.table.events import Entry, is_table_id
from facedown.table.refusals import BrokenLog, Refusal

T = TypeVar("T")

RECORD, REFUSALS = ".jsonl.gz", ".refused.json"
TIMEOUT = 300  # seconds, so that a hung file system does not stop the jobs for good
CACHED_FOR = 3  # seconds, after which a text that another process has erased is no longer served


class BadArchive(ValueError):
    """The archive's URL cannot be used. The message tells the operator why."""


class OtherHistory(Exception):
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
        self._cached = lru_cache(maxsize=16)(lambda table_id, _: self._entries(table_id))

    async def identity(self) -> str:
        """A random id that is kept in the archive, so that two folders of one name can be told apart."""

        def read_or_make() -> str:
            path = f"{self._root}/archive-id"
            if not self._files.exists(path):
                self._write(path, secrets.token_hex(16).encode())
            return str(self._files.cat_file(path).decode().strip())

        return await _in_thread(read_or_make)

    async def entries(self, table_id: str) -> list[Entry]:
        """A whole record. It is cached for a moment, since callers ask again for each page of a log."""
        return await _in_thread(lambda: self._cached(table_id, time.monotonic() // CACHED_FOR))

    async def intact_entries(self, table_id: str) -> list[Entry]:
        """Empty if the file is missing or damaged."""
        return await _in_thread(lambda: self._readable(table_id))

    async def refused(self, table_id: str) -> bytes:
        """The table's refused moves, as JSON."""

        def read() -> bytes:
            with suppress(FileNotFoundError):
                return bytes(self._files.cat_file(self._path(table_id, REFUSALS)))
            return b"{}"

        return await _in_thread(read)

    async def table_ids(self) -> list[str]:
        names = [PurePosixPath(path).name for path in await _in_thread(lambda: self._files.find(self._root))]
        return [name.removesuffix(RECORD) for name in names if is_table_id(name.removesuffix(RECORD))]

    async def put(self, table_id: str, entries: list[Entry]) -> None:
        """Mends a file that is missing, torn or short. One with other events raises OtherHistory."""

        def put() -> None:
            found = self._readable(table_id)
            if found != entries[: len(found)]:
                raise OtherHistory
            if not _holds(found, entries):
                self._write_record(table_id, entries)

        await _in_thread(put)

    async def erase_texts(self, table_id: str, seqs: set[int]) -> bool:
        """False if the archive had none of them."""

        def erase() -> bool:
            found = self._readable(table_id)
            if not any(entry.text and entry.seq in seqs for entry in found):
                return False
            self._write_record(
                table_id, [each.with_text(None) if each.seq in seqs else each for each in found]
            )
            self._sync(self._path(table_id, RECORD))
            self._cached.cache_clear()
            return True

        return await _in_thread(erase)

    async def verify_and_sync(self, table_id: str, entries: list[Entry], refused: bytes) -> bool:
        """True once the record reads back as `entries`, and is on disk with any refused moves."""

        def verify_and_sync() -> bool:
            if not entries or not _holds(self._readable(table_id), entries):
                return False
            if refused:
                self._write(self._path(table_id, REFUSALS), refused)
                self._sync(self._path(table_id, REFUSALS))
            self._sync(self._path(table_id, RECORD))
            return True

        return await _in_thread(verify_and_sync)

    def _readable(self, table_id: str) -> list[Entry]:
        with suppress(FileNotFoundError, Unreadable, BrokenLog):
            return self._entries(table_id)
        return []

    def _path(self, table_id: str, suffix: str) -> str:
        return f"{self._root}/{table_id[:2]}/{table_id}{suffix}"

    def _entries(self, table_id: str) -> list[Entry]:
        return list(Record(text_of(self._files.cat_file(self._path(table_id, RECORD)))))

    def _write_record(self, table_id: str, entries: list[Entry]) -> None:
        packed = gzip.compress(record_text(table_id, entries).encode(), compresslevel=3)
        self._write(self._path(table_id, RECORD), packed)

    def _write(self, path: str, data: bytes) -> None:
        self._files.makedirs(path.rpartition("/")[0], exist_ok=True)
        if self._is_local:  # an object store replaces a file at once by itself
            self._files.pipe_file(partial := f"{path}.{secrets.token_hex(4)}.partial", data)
            if os.path.exists(path):  # it may be the only copy, so a crash must leave the old or the new
                self._sync(partial)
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


def _holds(found: list[Entry], entries: list[Entry]) -> bool:
    """Whether `found` has the same events as `entries`, and every text that those still have."""
    return found == entries and all(
        new.text in (None, old.text) for old, new in zip(found, entries, strict=True)
    )


async def _in_thread(work: Callable[[], T]) -> T:
    try:
        return await asyncio.wait_for(asyncio.to_thread(work), TIMEOUT)
    except OtherHistory:
        raise
    except Exception as error:  # each file system has errors of its own
        message = f"The host cannot use its archive just now ({type(error).__name__})."
        raise Refusal("STORE_UNAVAILABLE", message) from error
