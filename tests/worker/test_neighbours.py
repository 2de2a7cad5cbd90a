"""One client's work must not hold up another's move. It is counted here, and timed in `bench`."""

import asyncio
import gc
import gzip
import time
from collections import Counter
from types import SimpleNamespace

import pytest

from facedown.archive import files
from facedown.archive.files import Archive
from facedown.records import json_lines
from facedown.store import servers
from facedown.table import fold
from facedown.table.refusals import Refusal
from facedown.v1 import prompt_pb2
from facedown.v1 import table_service_pb2 as pb
from facedown.worker import audience, limits, room, rooms
from tests.support.api import next_update, outcome, refused
from tests.support.audit_calls import replay


@pytest.fixture
def folded(monkeypatch):
    """How many stored events have been folded, by table."""
    counts, read = Counter(), fold.read

    def counting(table, entry):
        counts[table.id] += 1
        return read(table, entry)

    monkeypatch.setattr(fold, "read", counting)
    return counts


async def long_game(api):
    """Played by bots to its end; and its number of events."""
    options = {"cosmic": {"hands": 20, "chips": 10**6, "max_bet": 2}}
    table = await api.table("cosmic", 4, bots=4, bot="random", options=options)
    last = [response.update async for response in api.as_seat("Watch", table, None)][-1]
    assert last.over and last.seq > 400
    return table, last.seq


async def test_a_whole_history_costs_one_fold_and_an_ended_table_none(api, folded, monkeypatch):
    table, length = await long_game(api)
    updates = []
    folded.clear()
    while len(updates) < length:
        updates += (
            await api.as_seat("GetHistory", table, None, after_seq=len(updates), page_size=50)
        ).updates
        api.worker.host.rooms._evict()
        await api.now(table)

    assert folded[table.id] == length
    assert updates == await api.history(table)


async def test_reading_a_long_record_from_the_archive_lets_the_event_loop_in(api, tmp_path, monkeypatch):
    (table, length), archive, pauses = await long_game(api), Archive(str(tmp_path)), []
    await archive.put(table.id, [entry async for entry in api.worker.host.rooms.log.entries(table.id)])
    monkeypatch.setattr(files, "time", SimpleNamespace(sleep=pauses.append))

    assert len(await archive.stored_entries(table.id)) == length < 40 * len(pauses)


async def test_a_move_overtakes_the_replays_of_another_table(api, folded):
    (table, length), quiet = await long_game(api), await api.table()
    prompt = (await api.now(quiet, "p1")).prompt
    replays = [api.as_seat("GetHistory", table, None, page_size=1000) for _ in range(12)]
    replays += [api.as_seat("Watch", table, None, after_seq=0) for _ in range(12)]
    folded.clear()
    while not folded[table.id]:
        await asyncio.sleep(0)

    await api.as_seat("Act", quiet, "p1", prompt_id=prompt.id, text=prompt.default_move)

    assert folded[table.id] < 2 * length
    for each in replays:
        each.cancel()


@pytest.mark.parametrize("token", ["", "fd_nobody", "p2"])
async def test_moves_that_cannot_be_legal_do_not_hold_the_table(api, monkeypatch, token):
    table = await api.table()
    prompt, taken, write = (await api.now(table, "p1")).prompt, [], room.Room.write

    async def counting(self, *arguments, **options):
        taken.append(self.id)
        return await write(self, *arguments, **options)

    monkeypatch.setattr(room.Room, "write", counting)
    junk = [pb.PlayMove(subscription=1, prompt_id=prompt.id, text="accept")] * 500
    watch = pb.Subscription(id=1, table_id=table.id, token=table.tokens.get(token, token))
    stream = api.stub.Play(iter([pb.PlayRequest(subscriptions=[watch], moves=junk)]))
    while not (results := list((await stream.read()).results)):
        pass

    await api.as_seat("Act", table, "p1", prompt_id=prompt.id, text=prompt.default_move)

    assert len(taken) < 100 if token == "p2" else len(taken) == 1
    while len(results) < 500:
        results += (await stream.read()).results
    assert all(result.status.reason for result in results)
    stream.cancel()


@pytest.mark.parametrize("token", ["", "fd_nobody", "p1", "p2"])
async def test_a_flood_of_refusals_leaves_nothing_for_the_garbage_collector(start_worker, token):
    """Its pause stops every table. Half of these are past the rate for refusals."""
    api = await start_worker(refusals_per_minute=100)
    table = await api.table()
    junk = [pb.PlayMove(subscription=1, prompt_id=(await api.now(table, "p1")).prompt.id, text="no")] * 200
    watch = pb.Subscription(id=1, table_id=table.id, token=table.tokens.get(token, token))

    def refusals_in_memory():
        return sum(type(each) is Refusal for each in gc.get_objects())

    gc.disable()
    try:
        before, answered = refusals_in_memory(), 0
        stream = api.stub.Play(iter([pb.PlayRequest(subscriptions=[watch], moves=junk)]))
        while answered < len(junk):
            answered += len((await stream.read()).results)
        stream.cancel()
        await api.worker.host.rooms.tasks.finish(timeout=10)

        assert refusals_in_memory() - before < 10
    finally:
        gc.enable()


async def test_a_move_that_came_in_time_is_not_timed_out_by_a_stalled_loop(api):
    table = await api.table(turn_seconds=2)
    prompt = (await api.now(table, "p1")).prompt
    move = api.as_seat("Act", table, "p1", prompt_id=prompt.id, text=prompt.default_move)
    for _ in range(3):
        await asyncio.sleep(0)  # so that it is sent

    time.sleep(max(0, prompt.deadline.ToMilliseconds() / 1000 - time.time()) + 0.3)

    assert (await move).seq == 5


async def test_the_clock_waits_for_a_move_that_came_in_time_and_is_in_line(start_worker, monkeypatch):
    monkeypatch.setattr(rooms, "TAKE_OVER_AFTER", 10**6)
    api = await start_worker()
    table = await api.table(turn_seconds=2)
    prompt, host = (await api.now(table, "p1")).prompt, api.worker.host
    with host.rooms.enter(table.id) as entered:
        entered.last_known = None  # as if the seat had been taken through another worker
        async with entered.behind_moves():
            move = api.as_seat("Act", table, "p1", prompt_id=prompt.id, text=prompt.default_move)
            await asyncio.sleep(prompt.deadline.ToMilliseconds() / 1000 - time.time() + 1.5)
    assert (await move).seq == 5


async def test_a_crowd_of_spectators_gets_every_update_in_order_after_the_seats(api):
    table = await api.table()
    streams = [api.as_seat("Watch", table, None) for _ in range(40)]
    await asyncio.gather(*map(next_update, streams))

    await api.act(table, "p1")
    await api.as_seat("Chat", table, "p2", text="hi")
    await api.call("CloseTable", table.owner, table_id=table.id)

    expected = (await api.history(table))[4:]
    for stream in streams:
        assert [await next_update(stream) for _ in expected] == expected
        assert (await stream.code()).name == "OK"


async def test_a_crowd_that_falls_far_behind_is_told_to_resume(api, monkeypatch):
    monkeypatch.setattr(audience, "MOST_OWED", 2)
    table, scheduler, may_go = await api.table(), api.worker.host.rooms.scheduler, asyncio.Event()
    streams = [api.as_seat("Watch", table, None) for _ in range(audience.FEW + 1)]
    await asyncio.gather(*map(next_update, streams))
    monkeypatch.setattr(scheduler, "pace", lambda *_, **__: may_go.wait())

    for _ in range(4):
        await api.as_seat("Chat", table, "p2", text="hi")
    may_go.set()

    for stream in streams:
        assert (await next_update(stream)).seq == 5
        assert await outcome(next_update(stream)) == "TOO_SLOW"


async def test_a_huge_move_is_refused_unread(api):
    table = await api.table()
    for values, words in ((40_000, "65,536 bytes"), (65, "64 values")):
        with refused("INVALID_ARGUMENT", "MALFORMED_MOVE", words):
            await api.as_seat("Act", table, "p1", move=prompt_pb2.Move(values=[{}] * values))


@pytest.mark.parametrize(
    "move", [{"values": [{}] * 310_000}, {"values": [{"shares": [{}] * 310_000}]}], ids=["values", "shares"]
)
async def test_so_is_one_in_a_batch(api, move):
    with refused("INVALID_ARGUMENT", "BAD_REQUEST", "300,000 values"):
        await api.stub.Play(iter([pb.PlayRequest(moves=[{"move": move}])])).read()


async def test_a_full_batch_of_long_moves_is_taken(api):
    values = [{"slot": "cards", "picks": ["As"] * 7}, {"slot": "chips", "shares": [{"seat": "p1"}] * 7}]
    moves = [{"request_id": "é" * 128, "prompt_id": "1", "move": {"verb": "play", "values": values}}] * 5000
    stream = api.stub.Play(iter([pb.PlayRequest(moves=moves)]))
    assert sum([len(response.results) async for response in stream]) == 5000


@pytest.mark.parametrize(
    ("filling", "words"), [(b"\r", "blank lines"), (b" ", "long line"), (b"{},", "long line")]
)
async def test_an_upload_that_is_plainly_no_record_is_refused_undecoded(api, monkeypatch, filling, words):
    monkeypatch.delattr(json_lines, "decode")
    with refused("INVALID_ARGUMENT", "BAD_REQUEST", words):
        await replay(api, record=gzip.compress(filling * 5_000_000))


async def test_a_crowd_of_loads_shares_a_few_connections(api, start_worker, store):
    tables = await asyncio.gather(*(api.table(joining=0) for _ in range(150)))
    other = await start_worker()
    before = store.info("stats")["total_connections_received"]
    await asyncio.gather(*map(other.now, tables))
    assert store.info("stats")["total_connections_received"] - before <= servers.MOST_CALLS + 10


async def test_thousands_of_calls_at_once_all_get_an_answer(api):
    answers = await asyncio.gather(*(outcome(api.call("GetTable", table_id="none")) for _ in range(3500)))
    assert set(answers) == {"UNKNOWN_TABLE"}


async def test_a_connection_that_never_speaks_is_closed(start_worker, monkeypatch):
    monkeypatch.setattr(limits, "SILENT_SECONDS", 1)
    worker = (await start_worker(http_port=0, metrics_port=0)).worker
    for port in (worker.port, worker.http_port, worker.metrics_port):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.wait_for(reader.read(), 60)
        assert reader.at_eof()
        writer.close()
