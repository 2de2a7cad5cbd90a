"""An archive that has lost a record, does not answer, or was left with half a write."""

import asyncio
import gzip
import os
import threading

import pytest
from fsspec.implementations.local import LocalFileSystem
from structlog.testing import capture_logs

from facedown.archive import storage
from facedown.archive.files import Archive, path_of
from facedown.jobs import chores
from facedown.worker import monitoring
from tests.support.api import eventually, refused
from tests.support.audit_calls import announced_worker, command, short_game, stages
from tests.support.health import metric


@pytest.fixture
def archive(tmp_path):
    return tmp_path / "archive"


@pytest.fixture
async def api(start_worker, store, archive, monkeypatch):
    monkeypatch.setattr(monitoring, "BACKLOG_SECONDS", 0.2)
    return await announced_worker(start_worker, store, archive)


async def test_a_damaged_record_is_named_to_its_reader_and_by_the_check(
    api, start_worker, jobs, archive, processes, redis_url
):
    tables = {
        name: await short_game(api, bots=2) for name in ("missing", "cut", "corrupt", "forged", "sound")
    }
    await jobs(archive)
    files = {name: archive / path_of(table.id) for name, table in tables.items()}
    files["missing"].unlink()
    lines = gzip.decompress(files["cut"].read_bytes()).splitlines(keepends=True)
    files["cut"].write_bytes(gzip.compress(b"".join(lines[:4])))
    files["corrupt"].write_bytes(files["corrupt"].read_bytes()[:-20])
    forged = gzip.decompress(files["forged"].read_bytes()).replace(b"cockroach", b"cosmic", 1)
    files["forged"].write_bytes(gzip.compress(forged))
    cold, before = await start_worker(archive=str(archive)), metric("facedown_archive_damaged_reads_total")

    for name in ("missing", "cut", "corrupt"):
        with capture_logs() as logged, refused("UNAVAILABLE", "STORE_UNAVAILABLE", f"archive is {name}"):
            await cold.now(tables[name])
        assert (tables[name].id, name) in [(line.get("table"), line.get("why")) for line in logged]
    assert metric("facedown_archive_damaged_reads_total") == before + 3

    checked = await command(processes, "archive", "check", "--redis", redis_url, "--archive", archive)
    faults = {name: f"is {name}" for name in ("missing", "cut", "corrupt")} | {
        "forged": "fails the audit at event 1"
    }
    expected = sorted(f"{path_of(tables[name].id)}: its record {fault}." for name, fault in faults.items())
    assert checked.stdout.splitlines() == [*expected, "Checked 5 tables: 4 damaged."], checked.stderr
    assert checked.returncode == 1


async def test_an_archive_that_hangs_is_waited_for_once_and_used_again_when_it_answers(
    api, store, jobs, archive, monkeypatch
):
    tables = [await short_game(api, bots=2) for _ in range(2)]
    answers, calls, read = threading.Event(), [], LocalFileSystem.cat_file

    def hanging(files, path):
        calls.append(path)
        answers.wait()
        return read(files, path)

    monkeypatch.setattr(storage, "TIMEOUT", 0.5)
    monkeypatch.setattr(LocalFileSystem, "cat_file", hanging)
    files = Archive(str(archive))
    try:
        for table in tables:
            with pytest.raises(Exception, match="does not answer"):
                await files.entries(table.id)
        assert sum(path.endswith(".gz") for path in calls) == 1
        await jobs(archive)
        assert [stages(store, table) for table in tables] == [["passed"]] * 2
        await eventually(lambda: asyncio.to_thread(lambda: metric("facedown_archive_backlog") == 2))
    finally:
        answers.set()

    async def dropped():
        await jobs(archive)
        return all(stages(store, table) == ["dropped"] for table in tables)

    await eventually(dropped)
    assert await files.entries(tables[0].id)


async def test_only_the_old_partial_files_of_our_own_writes_are_removed(archive):
    (archive / "ab").mkdir(parents=True)
    old, young, foreign = (
        archive / "ab" / f"ab.jsonl.gz.{mark}.partial" for mark in ("0" * 8, "1" * 8, "mine")
    )
    for file in (old, young, foreign):
        file.touch()
    for file in (old, foreign):
        os.utime(file, (0, 0))

    await chores.tidy(Archive(str(archive)))

    assert set(archive.rglob("*.partial")) == {young, foreign}
