"""The files behind an fsspec URL. No call waits for long, whatever the file system does."""

import os
import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

TIMEOUT, LISTING_TIMEOUT = 15, 600  # seconds for one file, and for a walk over all
REST = 30  # seconds for which calls fail at once while one that timed out still hangs
MOST_HUNG = 64  # threads
ABANDONED_AFTER = 600  # seconds, after which nobody is still writing a partial file


class BadArchive(ValueError):
    """The archive's URL cannot be used. The message tells the operator why."""


class HungCall(NamedTuple):
    path: str
    given_up: float


def in_daemon_thread(work: Callable[[], T]) -> Future[T]:
    """Unlike an executor's threads, one that hangs does not keep the process from ending."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


class Storage:
    """Paths are relative to the URL. A call that gets no answer raises TimeoutError."""

    def __init__(self, url: str) -> None:
        import fsspec  # slow to import, and often not needed
        from fsspec.implementations.cached import CachingFileSystem
        from fsspec.implementations.local import LocalFileSystem

        try:
            self._files, self._root = fsspec.url_to_fs(url)
        except (ValueError, ImportError, OSError, TypeError) as error:
            advice = " Install facedown[s3]." if "s3fs" in str(error) else ""
            raise BadArchive(f"Cannot use the archive's URL: {str(error).rstrip('.')}.{advice}") from None
        # A cache would vouch for a file that the store has lost, and would keep erased texts.
        while isinstance(self._files, CachingFileSystem):
            self._files = self._files.fs
        self._is_local = isinstance(self._files, LocalFileSystem)
        self._hung: dict[Future[Any], HungCall] = {}

    def read(self, path: str) -> bytes:
        return bytes(self._call(self._files.cat_file, path))

    def write(self, path: str, data: bytes) -> None:
        """A reader finds the old file or the new one, never a part."""
        self._call(lambda full: (self._replace if self._is_local else self._upload)(full, data), path)

    def remove(self, path: str) -> None:
        self._call(self._files.rm_file, path)

    def sync(self, path: str) -> None:
        if self._is_local:
            self._call(lambda full: _sync(full, os.path.dirname(full), self._root), path)

    def paths(self) -> list[str]:
        self._files.invalidate_cache()
        return list(self._call(self._files.find, "", LISTING_TIMEOUT))

    def remove_abandoned(self) -> int:
        """Remove the partial files of writers that were killed, and count them."""
        return self._call(_remove_abandoned, "", LISTING_TIMEOUT) if self._is_local else 0

    def _call(self, work: Callable[[str], T], path: str, timeout: float | None = None) -> T:
        hung, lately = list(self._hung.copy().values()), time.monotonic() - REST
        # A write that hangs may still land, so nothing may overtake it on its own path.
        if len(hung) >= MOST_HUNG or any(each.given_up > lately or each.path == path for each in hung):
            raise TimeoutError
        future = in_daemon_thread(lambda: work(f"{self._root}/{path}"))
        if not wait([future], timeout or TIMEOUT).done:
            self._hung[future] = HungCall(path, time.monotonic())
            future.add_done_callback(self._hung.pop)
            raise TimeoutError
        return future.result()

    def _upload(self, path: str, data: bytes) -> None:
        """Folders are made only on demand: on S3 that means the bucket, which few may create or list."""
        try:
            self._files.pipe_file(path, data)
        except FileNotFoundError:
            self._files.makedirs(path.rpartition("/")[0], exist_ok=True)
            self._files.pipe_file(path, data)

    def _replace(self, path: str, data: bytes) -> None:
        partial = Path(f"{path}.{secrets.token_hex(4)}.partial")
        partial.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(data)
            if os.path.exists(path):  # it may be the only copy, so a crash must leave the old or the new
                _sync(partial)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def _sync(*paths: str | Path) -> None:
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _remove_abandoned(root: str) -> int:
    removed, ours = 0, "[0-9a-f]" * 8 + ".partial"
    for partial in [*Path(root).glob(f"archive-id.{ours}"), *Path(root).glob(f"??/*.{ours}")]:
        with suppress(FileNotFoundError):
            if partial.stat().st_mtime < time.time() - ABANDONED_AFTER:
                partial.unlink()
                removed += 1
    return removed
