"""The archive: gzipped records at an fsspec URL."""

import asyncio
import gzip
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import PurePosixPath
from typing import TypeVar

import structlog
from prometheus_client import Counter

from facedown.archive.storage import Storage, in_daemon_thread
from facedown.records.json_lines import Unreadable, text_of
from facedown.records.record import Record, record_text
from facedown.table.events import Entry, is_table_id
from facedown.table.refusals import BrokenLog, Refusal

T = TypeVar("T")

RECORD, REFUSALS = ".jsonl.gz", ".refused.json"
IDENTITY = "archive-id"
AT_ONCE = 16  # calls, each in a thread
LINES_A_TURN = 32
CACHED_FOR = 3  # seconds, after which a text that another process has erased is no longer served

DAMAGED = Counter("facedown_archive_damaged_reads", "Reads of a record that is missing, cut or corrupt.")

logger = structlog.get_logger()


class Damaged(Exception):
    """A record that is missing, cut or corrupt. The message says which, and names no card."""


class OtherHistory(Exception):
    """The archive holds another history of this table."""


class Archive:
    """Every failure to reach it is raised as the Refusal STORE_UNAVAILABLE."""

    def __init__(self, url: str) -> None:
        self._storage = Storage(url)
        self._threads = asyncio.Semaphore(AT_ONCE)
        self._cached = lru_cache(maxsize=16)(lambda table_id, _: self._whole(table_id))

    async def identity(self) -> str:
        """A random id that is kept in the archive, so that two folders of one name can be told apart."""

        def read_or_make() -> str:
            with suppress(FileNotFoundError):
                return self._storage.read(IDENTITY).decode().strip()
            self._storage.write(IDENTITY, secrets.token_hex(16).encode())
            return self._storage.read(IDENTITY).decode().strip()

        return await self._in_thread(read_or_make)

    async def entries(self, table_id: str) -> list[Entry]:
        """A whole record. It is cached for a moment, since callers ask again for each page of a log."""
        try:
            return await self._in_thread(lambda: self._cached(table_id, time.monotonic() // CACHED_FOR))
        except Damaged as damage:
            DAMAGED.inc()
            _log_once(table_id, str(damage))
            message = f"This table's record in the host's archive is {damage}. Tell the host."
            raise Refusal("STORE_UNAVAILABLE", message) from None

    async def stored_entries(self, table_id: str) -> list[Entry]:
        """Read afresh. Raises Damaged."""
        return await self._in_thread(lambda: self._whole(table_id))

    async def intact_entries(self, table_id: str) -> list[Entry]:
        """Empty if the file is missing or damaged."""
        return await self._in_thread(lambda: self._readable(table_id))

    async def refused(self, table_id: str) -> bytes:
        """The table's refused moves, as JSON."""

        def read() -> bytes:
            with suppress(FileNotFoundError):
                return self._storage.read(path_of(table_id, REFUSALS))
            return b"{}"

        return await self._in_thread(read)

    async def put_refused(self, table_id: str, refused: bytes) -> None:
        await self._in_thread(lambda: self._write_refused(table_id, refused))

    async def remove(self, table_id: str) -> None:
        """Safe to do again."""

        def remove() -> None:
            for suffix in REFUSALS, RECORD:
                with suppress(FileNotFoundError):
                    self._storage.remove(path_of(table_id, suffix))

        await self._in_thread(remove)

    async def table_ids(self) -> list[str]:
        names = [PurePosixPath(path).name for path in await self._in_thread(self._storage.paths)]
        return [name.removesuffix(RECORD) for name in names if is_table_id(name.removesuffix(RECORD))]

    async def put(self, table_id: str, entries: list[Entry]) -> None:
        """Mends a file that is missing, torn or short. One with other events raises OtherHistory."""

        def put() -> None:
            found = self._readable(table_id)
            if found != entries[: len(found)]:
                raise OtherHistory
            if not _holds(found, entries):
                self._write_record(table_id, entries)

        await self._in_thread(put)

    async def erase_texts(self, table_id: str, seqs: set[int]) -> bool:
        """False if the archive had none of them."""

        def erase() -> bool:
            found = self._readable(table_id)
            if not any(entry.text and entry.seq in seqs for entry in found):
                return False
            self._write_record(
                table_id, [each.with_text(None) if each.seq in seqs else each for each in found]
            )
            self._storage.sync(path_of(table_id))
            self._cached.cache_clear()
            return True

        return await self._in_thread(erase)

    async def verify_and_sync(self, table_id: str, entries: list[Entry], refused: bytes) -> bool:
        """True once the record reads back as `entries`, and is on disk with any refused moves."""

        def verify_and_sync() -> bool:
            if not entries or not _holds(self._readable(table_id), entries):
                return False
            if refused:
                self._write_refused(table_id, refused)
            self._storage.sync(path_of(table_id))
            return True

        return await self._in_thread(verify_and_sync)

    async def remove_abandoned(self) -> int:
        return await self._in_thread(self._storage.remove_abandoned)

    def _readable(self, table_id: str) -> list[Entry]:
        with suppress(FileNotFoundError, Unreadable, BrokenLog):
            return self._entries(table_id)
        return []

    def _whole(self, table_id: str) -> list[Entry]:
        """As far as that can be told without a fold. Raises Damaged."""
        try:
            entries = self._entries(table_id)
        except FileNotFoundError:
            raise Damaged("missing") from None
        except (Unreadable, BrokenLog):
            raise Damaged("corrupt") from None
        if not entries or not entries[-1].signature or entries[-1].seq != len(entries):
            raise Damaged("cut")
        return entries

    def _entries(self, table_id: str) -> list[Entry]:
        entries = []
        for entry in Record(text_of(self._storage.read(path_of(table_id)))):
            entries.append(entry)
            if len(entries) % LINES_A_TURN == 0:
                time.sleep(0)  # or the event loop would wait 5 ms for the interpreter whenever it wakes
        return entries

    def _write_record(self, table_id: str, entries: list[Entry]) -> None:
        packed = gzip.compress(record_text(table_id, entries).encode(), compresslevel=3)
        self._storage.write(path_of(table_id), packed)

    def _write_refused(self, table_id: str, refused: bytes) -> None:
        self._storage.write(path_of(table_id, REFUSALS), refused)
        self._storage.sync(path_of(table_id, REFUSALS))

    async def _in_thread(self, work: Callable[[], T]) -> T:
        try:
            async with self._threads:
                return await asyncio.wrap_future(in_daemon_thread(work))
        except (OtherHistory, Damaged):
            raise
        except Exception as error:  # each file system has errors of its own
            why = "it does not answer" if isinstance(error, TimeoutError) else type(error).__name__
            raise Refusal(
                "STORE_UNAVAILABLE", f"The host cannot use its archive just now ({why})."
            ) from error


def path_of(table_id: str, suffix: str = RECORD) -> str:
    return f"{table_id[:2]}/{table_id}{suffix}"


@lru_cache(maxsize=1024)  # since clients retry
def _log_once(table_id: str, damage: str) -> None:
    logger.error("an archived record is damaged", table=table_id, why=damage, see="facedown archive check")


def open_archive(url: str) -> Archive | None:
    return Archive(url) if url else None


def _holds(found: list[Entry], entries: list[Entry]) -> bool:
    """Whether `found` has the same events as `entries`, and every text that those still have."""
    return found == entries and all(
        new.text in (None, old.text) for old, new in zip(found, entries, strict=True)
    )
