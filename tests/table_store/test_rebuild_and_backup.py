"""Recreating what is derived, and moving a deployment."""

import asyncio
import io
import zipfile

import pytest

from facedown.archive.files import open_archive
from facedown.host.sections import all_sections
from facedown.records.json_lines import Unreadable
from facedown.store import backup as backups
from facedown.store.backup_file import Backup
from facedown.store.names import index_key, shard_of, stream_key
from facedown.store.servers import connect
from facedown.table_store.log import TableLog
from tests.support.api import ADMIN_TOKEN, Api, eventually, new_id
from tests.support.audit_calls import (
    announced_worker,
    call,
    command,
    dispute,
    export,
    rewrite,
    short_game,
    stages,
)
from tests.support.scribe import SHORT, verdict_of

DERIVED = ("deadlines", "lobby", "live", "audits", "disputes", "unreported", "requests:*")


def rebuild(log):
    return backups.rebuild_all(all_sections(log))


@pytest.fixture
async def log(redis_url):
    servers = await connect(redis_url)
    yield TableLog(servers)
    await servers.close()


def derived(store):
    keys = [key for name in DERIVED for key in store.keys(f"fd:{{??}}:{name}")]
    return {
        key: store.zrange(key, 0, -1, withscores=True) if store.type(key) == b"zset" else store.hgetall(key)
        for key in keys
    }


async def test_rebuild_gives_back_exactly_what_was_lost(api, store, processes, redis_url):
    await api.table(joining=1, listed=True, request_id=new_id())
    playing, ended = await api.table("cosmic", turn_seconds=600), await short_game(api)
    await api.act(playing, "p1", request_id="once")
    await dispute(api, ended, "p1")
    before = derived(store)
    store.delete(*before)
    store.zadd(index_key(shard_of("a" * 24), "lobby"), {"a" * 24: 1})
    store.set(index_key(shard_of(playing.id), "live"), "not a sorted set")

    done = await command(processes, "rebuild", "--redis", redis_url)

    assert (done.returncode, done.stdout) == (0, "Rebuilt. Tables: 2 live, 1 ended, 0 archived. 1 dispute.\n")
    assert derived(store) == before


async def test_rebuild_sends_no_audited_table_back_and_names_a_broken_one(api, jobs, store, log):
    audited, broken = await short_game(api), await api.table()
    await jobs()
    rewrite(store, broken, 2, {"at": 1})

    rebuilt = await rebuild(log)

    assert stages(store, audited) == ["passed"] and (rebuilt.counts["ended"], rebuilt.counts["live"]) == (
        1,
        0,
    )
    assert {table_id: fault.seq for (_, table_id), fault in rebuilt.broken.items()} == {broken.id: 2}
    assert store.zscore(index_key(shard_of(broken.id), "halted"), broken.id)


async def test_rebuild_clears_a_failure_only_once_the_log_is_whole_again(api, jobs, store, log):
    table = await short_game(api)
    store.copy(stream := stream_key(table.id, "log"), "whole")
    store.xdel(stream, store.xrevrange(stream, count=1)[0][0])
    await jobs()
    await rebuild(log)
    assert stages(store, table) == ["failed"]

    store.rename("whole", stream)
    await rebuild(log)
    await jobs()
    assert stages(store, table) == ["passed"]


async def test_rebuilding_during_play_leaves_no_stale_score(api, store, log):
    games = asyncio.gather(*(short_game(api, "cosmic", bots=2) for _ in range(4)))
    while not games.done():
        await rebuild(log)
    assert all(stages(store, table) == ["audits"] for table in games.result())
    assert not store.keys("*:deadlines") + store.keys("*:live")


async def test_an_archive_outlives_its_redis(start_worker, jobs, store, log, tmp_path):
    api = await announced_worker(start_worker, store, tmp_path)
    table = await short_game(api)
    await jobs(tmp_path)
    store.flushall()
    await rebuild(TableLog(log.servers, open_archive(str(tmp_path))))
    assert verdict_of(await export(api, table, table.tokens["p1"])).status == "passed"


async def test_play_goes_on_in_another_deployment_with_the_same_tokens(
    start_worker, jobs, store, processes, redis_url, tmp_path
):
    api = await announced_worker(start_worker, store, archive := tmp_path / "archive")
    old = await short_game(api, "cosmic")
    reported = await dispute(api, old, "p1", hand=1)
    await jobs(archive)
    live, lobby = (
        await api.table(options={"cockroach": SHORT["cockroach"]}),
        await api.table(joining=1, listed=True),
    )
    move = {"prompt_id": (prompt := (await api.now(live, "p1")).prompt).id, "text": prompt.default_move}
    acted = await api.as_seat("Act", live, "p1", request_id="once", **move)
    waiting = await dispute(api, live, "p2")
    record = await export(api, old, ADMIN_TOKEN)
    answer = await call(api, "GetDispute", ADMIN_TOKEN, dispute_id=reported.id)

    unnamed = await command(processes, "backup", "all.zip", "--redis", redis_url)
    assert unnamed.returncode == 1 and "--archive" in unnamed.stderr and not list(tmp_path.glob("*all.zip*"))
    made = await command(processes, "backup", "all.zip", "--redis", redis_url, "--archive", archive)
    loaded = await command(processes, "restore", "all.zip", "--data", "new")
    assert (made.returncode, loaded.stdout) == (0, "Restored 3 tables, 2 disputes and the keys.\n"), (
        loaded.stderr
    )
    assert (tmp_path / "all.zip").stat().st_mode & 0o077 == 0
    archive.rename(tmp_path / "gone")
    served = processes.start("serve", "--data", "new", "--port", 0, "--http-port", 0)

    async with Api((await asyncio.to_thread(served.listening)).address) as new:
        assert await export(new, old, old.tokens["p1"]) == record
        assert await call(new, "GetDispute", old.tokens["p1"], dispute_id=reported.id) == answer
        assert [table.id for table in (await new.call("ListTables")).tables] == [lobby.id]
        assert await new.as_seat("Act", live, "p1", request_id="once", **move) == acted
        await asyncio.gather(*(new.play_out(live, seat) for seat in live.tokens))
        assert verdict_of(await export(new, live, live.tokens["p3"])).status == "passed"

        async def is_reported():
            return (await call(new, "GetDispute", live.tokens["p2"], dispute_id=waiting.id)).dispute.reported

        await eventually(is_reported)
    again = await command(processes, "restore", "all.zip", "--data", "new")
    assert again.returncode == 1 and "has tables already" in again.stderr


async def test_a_restore_that_was_stopped_can_be_run_again(api, store, log):
    tables = [await api.table() for _ in range(3)]
    logs = [store.xrange(stream_key(table.id, "log")) for table in tables]
    await backups.back_up(log.servers, all_sections(log), file := io.BytesIO())
    store.flushall()
    await backups.restore(log.servers, all_sections(log), Backup(file))
    store.rename(stream_key(tables[0].id, "log"), stream_key(tables[0].id, "restoring"))

    await backups.restore(log.servers, all_sections(log), Backup(file))

    assert [store.xrange(stream_key(table.id, "log")) for table in tables] == logs
    await backups.finish_restore(log.servers)
    assert not store.keys("*restoring*")


async def test_a_damaged_backup_restores_nothing(api, store, log):
    tables = [await api.table() for _ in range(2)]
    await backups.back_up(log.servers, all_sections(log), file := io.BytesIO())
    store.flushall()
    data, name = file.getvalue(), f"tables/{max(table.id for table in tables)}.jsonl"

    def repacked(changes):
        with zipfile.ZipFile(file) as old, zipfile.ZipFile(packed := io.BytesIO(), "w") as new:
            for each in old.namelist():
                if (content := changes.get(each, old.read(each))) is not None:
                    new.writestr(each, content)
        return packed.getvalue()

    flip = zipfile.ZipFile(file).getinfo(name).header_offset + 200
    for damaged, words in (
        (data[:-50], "cut off"),
        (data[:flip] + bytes([data[flip] ^ 1]) + data[flip + 1 :], "damaged"),
        (repacked({name: None}), "1 of its 2 tables"),
        (repacked({name: "hello"}), "damaged"),
        (repacked({"backup.json": None}), "no backup.json"),
        (repacked({"backup.json": '{"format":"facedown-backup","version":3}'}), "newer version"),
    ):
        with pytest.raises(Unreadable, match=words):
            await backups.restore(log.servers, all_sections(log), Backup(io.BytesIO(damaged)))
    assert not store.keys("*:log:*") + store.keys("*:keys")
