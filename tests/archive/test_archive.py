"""From the end of a game to the archive: nothing leaves Redis until it is safe elsewhere."""

import asyncio
import gzip

import pytest
import structlog

from facedown.store.names import stream_key
from facedown.table_store.refused import refusals_key
from facedown.v1 import audit_service_pb2 as pb
from tests.support.api import ADMIN_TOKEN, eventually, new_id, refused
from tests.support.audit_calls import (
    announced_worker,
    call,
    dispute,
    export,
    replay,
    rewrite,
    short_game,
    stages,
)
from tests.support.scribe import played, verdict_of


@pytest.fixture
def archive(tmp_path):
    return tmp_path / "archive"


@pytest.fixture
async def api(start_worker, store, archive):
    return await announced_worker(start_worker, store, archive)


def file_of(archive, table):
    return archive / table.id[:2] / f"{table.id}.jsonl.gz"


@pytest.mark.parametrize("game", ["cockroach", "cosmic"])
async def test_all_works_the_same_once_a_table_is_dropped(api, start_worker, jobs, store, archive, game):
    table = await short_game(api, game)
    token = table.tokens["p2"]
    with refused("FAILED_PRECONDITION", "TABLE_ENDED"):
        await api.as_seat("Act", table, "p2", prompt_id="late", text="pass")
    await eventually(lambda: asyncio.to_thread(store.exists, refusals_key(table.id, "p2")))

    async def everything(api):
        watched = [each.update async for each in api.as_seat("Watch", table, "p2", after_seq=5)]
        seen = await api.history(table, "p2"), await api.now(table, "p2"), watched
        return seen, await export(api, table, token), await replay(api, token, table_id=table.id)

    before = await everything(api)
    await jobs(archive)

    assert stages(store, table) == ["dropped"] and not store.keys(f"*{table.id}*")
    assert gzip.decompress(file_of(archive, table).read_bytes()).decode() == before[1]
    assert await everything(api) == await everything(await start_worker(archive=str(archive))) == before
    assert (
        await call(api, "GetVerdict", token, table_id=table.id)
    ).verdict.status == pb.VERDICT_STATUS_PASSED
    filed = await dispute(api, table, "p2")
    await jobs(archive)
    report = (await call(api, "GetDispute", token, dispute_id=filed.id)).report
    assert report.verdict.status == pb.VERDICT_STATUS_PASSED and report.refused_moves[-1].move == "pass"


async def test_a_dropped_table_s_id_is_never_made_again(api, start_worker, jobs, store, archive):
    request_id = new_id()
    table = await short_game(api, bots=2, request_id=request_id)
    rematch = await api.call("Rematch", table.owner, table_id=table.id)
    await api.call("CloseTable", rematch.owner_token, table_id=rematch.table.id)
    await jobs(archive)
    cold = await start_worker(archive=str(archive))

    assert (await short_game(cold, bots=2, joining=0, request_id=request_id)).id == table.id
    assert not store.keys("*:log:*")
    another = await cold.call("Rematch", table.owner, table_id=table.id)
    assert another.table.id != rematch.table.id and len(store.keys("*:log:*")) == 1


async def test_a_table_stays_for_its_retention_time(api, jobs, store, archive):
    table = await short_game(api)
    await jobs(archive, retention_seconds=3600)
    assert stages(store, table) == ["archived"] and store.exists(stream_key(table.id, "log"))
    assert file_of(archive, table).exists()


async def test_with_no_archive_a_table_is_audited_and_kept_until_there_is_one(api, jobs, store, archive):
    table = await short_game(api)
    await jobs()
    assert stages(store, table) == ["passed"] and store.exists(stream_key(table.id, "log"))
    await jobs(archive)
    assert stages(store, table) == ["dropped"]


@pytest.mark.parametrize("others", ["", "another folder", "a-file/archive"])
async def test_nothing_is_dropped_while_some_worker_cannot_read_the_archive(
    api, start_worker, jobs, store, archive, tmp_path, others
):
    (tmp_path / "a-file").touch()
    await announced_worker(start_worker, store, others and tmp_path / others)
    table = await short_game(api)
    await jobs(archive)
    assert stages(store, table) == ["archived"] and store.exists(stream_key(table.id, "log"))


async def test_nothing_is_dropped_while_no_worker_has_been_heard(
    start_worker, jobs, store, archive, monkeypatch
):
    table = await short_game(await announced_worker(start_worker, store, archive))
    monkeypatch.setattr("facedown.table_store.archive_readers.ANNOUNCEMENT_LASTS", -60_000)
    await jobs(archive)
    assert stages(store, table) == ["archived"]


@pytest.mark.parametrize("damage", ["lost", "torn", "short"])
async def test_a_file_that_does_not_read_back_is_written_again_first(api, jobs, store, archive, damage):
    table = await short_game(api)
    await jobs(archive, retention_seconds=3600)
    file, record = file_of(archive, table), await export(api, table, ADMIN_TOKEN)
    file.write_bytes(file.read_bytes()[:-20] if damage == "torn" else gzip.compress(record[:-300].encode()))
    if damage == "lost":
        file.unlink()

    await jobs(archive)
    assert store.exists(stream_key(table.id, "log"))
    await jobs(archive)
    assert stages(store, table) == ["dropped"] and await export(api, table, ADMIN_TOKEN) == record


async def test_a_log_that_changed_after_its_audit_replaces_nothing(api, jobs, store, archive):
    table = await short_game(api)
    await jobs(archive, retention_seconds=3600)
    rewrite(store, table, 6, {"cause": "clock"})
    await jobs(archive)
    assert stages(store, table) == ["failed"] and store.exists(stream_key(table.id, "log"))
    assert verdict_of(gzip.decompress(file_of(archive, table).read_bytes()).decode()).status == "passed"


async def test_another_history_in_the_archive_is_never_overwritten(api, jobs, store, archive):
    table = await short_game(api)
    file_of(archive, table).parent.mkdir()
    file_of(archive, table).write_bytes(other := gzip.compress(played("cosmic").record.encode()))
    await jobs(archive)
    assert stages(store, table) == ["failed"] and file_of(archive, table).read_bytes() == other


async def test_an_archive_that_cannot_be_written_holds_up_no_audit(api, jobs, store, tmp_path):
    (tmp_path / "a-file").touch()
    table = await short_game(api)
    await jobs(tmp_path / "a-file/archive")
    assert stages(store, table) == ["passed"]


async def test_any_fsspec_url_will_do(start_worker, jobs, store):
    url = f"memory://{new_id()}"
    table = await short_game(await announced_worker(start_worker, store, url))
    await jobs(url)
    assert stages(store, table) == ["dropped"]
    assert verdict_of(await export(await start_worker(archive=url), table, ADMIN_TOKEN)).status == "passed"
    with refused("UNAVAILABLE", "STORE_UNAVAILABLE", "archive"):
        await (await start_worker()).now(table)


async def test_a_failed_audit_is_loud_and_its_table_is_kept(api, jobs, store, archive):
    good, bad, cut = await asyncio.gather(*(short_game(api) for _ in range(3)))
    rewrite(store, bad, 6, {"cause": "clock"})
    store.xdel(stream_key(cut.id, "log"), f"{store.xlen(stream_key(cut.id, 'log'))}-0")

    with structlog.testing.capture_logs() as logged:
        await jobs(archive)

    assert [stages(store, table) for table in (good, bad, cut)] == [["dropped"], ["failed"], ["failed"]]
    errors = {each["table"]: each for each in logged if each["log_level"] == "error"}
    assert errors.keys() == {bad.id, cut.id} and "event 6" in errors[bad.id]["why"]
    assert not file_of(archive, bad).exists()
    assert (await call(api, "GetVerdict", ADMIN_TOKEN, table_id=bad.id)).verdict.failed_seq == 6
