"""A worker holds only what is in use."""

import asyncio
import pickle

import grpc
import pytest

from facedown.store.names import stream_key
from facedown.table import checkpoints, fold
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.table_service_pb2_grpc import TableServiceStub
from facedown.worker import metrics, rooms, snapshots
from tests.support.api import eventually, next_update, refused


async def cache_holds(count):
    async def holds():
        return metrics.TABLES.collect()[0].samples[0].value == count

    metrics.TABLES.set(-1)
    await eventually(holds)


async def test_idle_tables_leave_the_cache_and_play_on_afterwards(start_worker, monkeypatch):
    monkeypatch.setattr(rooms, "SWEEP", 0.05)
    api = await start_worker(cache_seconds=0.1)
    watched, *idle = [await api.table() for _ in range(4)]
    stream = api.call("Watch", table_id=watched.id)
    await next_update(stream)
    await cache_holds(1)

    stream.cancel()
    await cache_holds(0)

    assert (await api.act(idle[0], "p1")).seq == 5


async def test_the_cache_has_a_largest_size(start_worker, monkeypatch):
    monkeypatch.setattr(rooms, "SWEEP", 0.05)
    api = await start_worker(cache_tables=2)
    for _ in range(5):
        await api.table()
    await cache_holds(2)


async def test_a_watcher_that_stops_reading_is_cut_off_can_resume_and_slows_nobody(start_worker):
    api = await start_worker(chats_per_minute=10_000)
    table = await api.table()
    small_window = [("grpc.http2.bdp_probe", 0), ("grpc.use_local_subchannel_pool", 1)]
    async with grpc.aio.insecure_channel(api.address, small_window) as channel:
        stuck = TableServiceStub(channel).Watch(pb.WatchRequest(table_id=table.id))
        seen = [await next_update(stuck)]
        lively = api.call("Watch", table_id=table.id)
        await next_update(lively)

        for _ in range(400):  # of 4 kB each
            said = await api.as_seat("Chat", table, "p1", text="🪳" * 500)
            assert (await next_update(lively)).hash == said.hash

        with refused("UNAVAILABLE", "TOO_SLOW"):
            while True:
                seen.append(await next_update(stuck))
    resumed = api.call("Watch", table_id=table.id, after_seq=seen[-1].seq, after_hash=seen[-1].hash)
    while seen[-1].seq < said.seq:
        seen.append(await next_update(resumed))
    assert [update.seq for update in seen] == list(range(4, said.seq + 1))


async def test_a_long_table_is_loaded_from_a_checkpoint_and_a_damaged_one_is_ignored(
    start_worker, store, monkeypatch
):
    monkeypatch.setattr(snapshots, "SAVE_EVERY", 10)
    monkeypatch.setattr(snapshots, "STORE_EVERY", 50)
    api = await start_worker()
    table = await api.table("cosmic", 3, options={"cosmic": {"powers": {}}})
    while (now := await api.now(table)).seq < 105:
        await api.act(table, now.waiting[0].seat)
    await api.worker.host.rooms.tasks.finish(10)
    expected, folded, read = await api.now(table, "p1"), [], fold.read
    monkeypatch.setattr(fold, "read", lambda table, entry: folded.append(entry.seq) or read(table, entry))

    assert await (await start_worker()).now(table, "p1") == expected
    assert folded == [101, 102, 103, 104, 105]

    store.append(stream_key(table.id, "checkpoint"), "damage")
    assert await (await start_worker()).now(table, "p1") == expected
    assert folded[5:] == list(range(1, 106))


class Touches:
    """Unpickling it makes a file."""

    def __init__(self, file):
        self.file = file

    def __reduce__(self):
        return self.file.touch, ()


@pytest.mark.parametrize("is_sealed", [True, False])
async def test_a_pickled_checkpoint_is_not_run_and_is_written_again(
    start_worker, store, monkeypatch, tmp_path, is_sealed
):
    monkeypatch.setattr(snapshots, "STORE_EVERY", 10)
    api = await start_worker()
    table = await api.table()
    for _ in range(8):
        await api.as_seat("Chat", table, "p1", text="hi")
    await api.worker.host.rooms.tasks.finish(10)
    pepper, key = api.worker.host.rooms.keys.pepper, stream_key(table.id, "checkpoint")
    pickled = pickle.dumps(Touches(tmp_path / "ran"))
    store.set(key, checkpoints.sealed(pickled, pepper) if is_sealed else bytes(32) + pickled)

    other = await start_worker()
    assert await other.now(table, "p1") == await api.now(table, "p1")
    await other.worker.host.rooms.tasks.finish(10)

    assert not (tmp_path / "ran").exists()
    assert checkpoints.thaw(checkpoints.unsealed(store.get(key), pepper)).seq == 12


async def test_a_stream_that_resumes_on_another_worker_is_not_folded_from_the_start(
    start_worker, store, monkeypatch
):
    monkeypatch.setattr(snapshots, "SAVE_EVERY", 10)
    monkeypatch.setattr(snapshots, "STORE_EVERY", 20)
    api = await start_worker()
    table = await api.table()
    for _ in range(21):
        await api.as_seat("Chat", table, "p1", text="hi")
    await api.worker.host.rooms.tasks.finish(10)
    history, folded, read = await api.history(table, "p1"), [], fold.read
    monkeypatch.setattr(fold, "read", lambda table, entry: folded.append(entry.seq) or read(table, entry))
    other = await start_worker()

    async def resumes_after(seq):
        stream = other.as_seat("Watch", table, "p1", after_seq=seq, after_hash=history[seq - 1].hash)
        return [await next_update(stream) for _ in history[seq:]] == history[seq:]

    assert await resumes_after(23) and min(folded) == 21
    assert await resumes_after(20) and await resumes_after(19)

    lost = await api.table()  # its checkpoint stands in for one from a history that was rolled back
    for _ in range(16):
        await api.as_seat("Chat", lost, "p1", text="hi")
    await api.worker.host.rooms.tasks.finish(10)
    assert store.copy(stream_key(lost.id, "checkpoint"), stream_key(table.id, "checkpoint"), replace=True)
    assert await resumes_after(23)


async def test_a_page_of_history_fits_in_a_message(start_worker):
    api = await start_worker(chats_per_minute=10_000)
    table = await api.table()
    for _ in range(10):  # of 4 kB each
        await asyncio.gather(*(api.as_seat("Chat", table, "p1", text="🪳" * 500) for _ in range(100)))

    page = await api.as_seat("GetHistory", table, "p1", after_seq=4, page_size=1000)

    assert page.more and [update.seq for update in page.updates] == list(range(5, 5 + len(page.updates)))
