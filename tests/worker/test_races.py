"""Retries and races: each has one outcome."""

import asyncio
import json

import pytest

from facedown.store.names import stream_key
from facedown.store.node import unavailable
from tests.support.api import kinds, new_id, next_update, outcome, refused


def events(store, table):
    return [json.loads(fields[b"event"]) for _, fields in store.xrange(stream_key(table.id, "log"))]


def lose_the_next_reply(api, monkeypatch):
    """Redis carries the append out, and the worker never hears so."""
    log = api.worker.host.rooms.log
    append = log.append

    async def append_and_fail(*arguments):
        monkeypatch.undo()
        await append(*arguments)
        raise unavailable("the reply was lost")

    monkeypatch.setattr(log, "append", append_and_fail)


async def test_a_reply_lost_after_the_append_is_retried_on_another_worker(start_worker, store, monkeypatch):
    first, second = await start_worker(), await start_worker()
    table = await first.table()
    watching = first.as_seat("Watch", table, "p2")
    start = await next_update(watching)
    prompt = (await second.now(table, "p1")).prompt
    move = {"prompt_id": prompt.id, "text": prompt.default_move, "request_id": "move-1"}

    lose_the_next_reply(first, monkeypatch)
    with refused("UNAVAILABLE", "STORE_UNAVAILABLE"):
        await first.as_seat("Act", table, "p1", **move)
    retried = await second.as_seat("Act", table, "p1", **move)

    assert retried.seq == start.seq + 1 == len(events(store, table))
    assert await first.as_seat("Act", table, "p1", **move) == retried
    assert (await next_update(watching)).hash == retried.hash


async def test_a_retry_gets_its_first_result_after_the_game_has_moved_on_and_ended(start_worker):
    api = await start_worker()
    table = await api.table()
    prompt = (await api.now(table, "p1")).prompt
    move = {"prompt_id": prompt.id, "text": prompt.default_move, "request_id": "1"}
    first = await api.as_seat("Act", table, "p1", **move)
    await asyncio.gather(*(api.play_out(table, seat) for seat in table.tokens))

    assert await (await start_worker()).as_seat("Act", table, "p1", **move) == first


async def test_one_request_sent_to_many_workers_at_once_is_one_event(start_worker, store):
    workers = [await start_worker() for _ in range(3)]
    table = await workers[0].table()

    said = await asyncio.gather(
        *(api.as_seat("Chat", table, "p1", text="hi", request_id="1") for api in workers * 4)
    )

    assert len({reply.hash for reply in said}) == 1
    assert [event["action"]["type"] for event in events(store, table)].count("chatted") == 1


async def test_request_ids_belong_to_a_seat_and_to_one_content(api):
    table = await api.table()
    mine = await api.as_seat("Chat", table, "p1", text="hi", request_id="1")
    yours = await api.as_seat("Chat", table, "p2", text="hi", request_id="1")
    assert yours.seq == mine.seq + 1
    with refused("ALREADY_EXISTS", "REQUEST_ID_REUSED"):
        await api.as_seat("Chat", table, "p1", text="ho", request_id="1")
    with refused("ALREADY_EXISTS", "REQUEST_ID_REUSED"):
        await api.act(table, "p1", request_id="1")
    assert (await api.now(table)).seq == yours.seq
    assert (await api.act(table, "p1", request_id="2")).seq == yours.seq + 1


async def test_an_empty_request_id_gives_no_retry_safety(api):
    table = await api.table()
    said = [await api.as_seat("Chat", table, "p1", text="hi") for _ in range(2)]
    assert said[1].seq == said[0].seq + 1


async def test_creating_and_joining_recover_their_tokens_on_any_worker(start_worker, store):
    first, second = await start_worker(), await start_worker()
    create = {"game": "cockroach", "seats": 3, "bots": 2, "turn_seconds": 0, "request_id": new_id()}
    made = await first.call("CreateTable", **create)
    join = {"table_id": made.table.id, "name": "North", "request_id": new_id()}
    joined = await first.call("JoinTable", **join)

    assert await second.call("CreateTable", **create) == made
    assert await second.call("JoinTable", **join) == joined
    with refused("ALREADY_EXISTS", "REQUEST_ID_REUSED"):
        await second.call("CreateTable", **create | {"seats": 4})
    with refused("ALREADY_EXISTS", "REQUEST_ID_REUSED"):
        await second.call("JoinTable", **join | {"name": "South"})

    store.config_set("rdbcompression", "no")
    stored = b"".join(key + store.dump(key) for key in store.scan_iter())
    assert b"North" in stored
    for secret in (made.owner_token, joined.token, create["request_id"], join["request_id"]):
        assert secret.encode() not in stored


async def test_an_id_that_recovers_a_token_must_be_long(api):
    table = await api.table(joining=1)
    for method, fields in {
        "CreateTable": {"game": "cockroach", "seats": 3},
        "JoinTable": {"table_id": table.id},
        "ReissueToken": {"table_id": table.id, "seat": "p1"},
    }.items():
        with refused("INVALID_ARGUMENT", "BAD_REQUEST", "at least 16"):
            await api.call(method, table.owner, request_id="x" * 15, **fields)


async def test_of_many_clients_racing_for_the_last_seat_one_gets_it(start_worker, store):
    workers = [await start_worker() for _ in range(3)]
    table = await workers[0].table(joining=2)
    await asyncio.gather(*(api.now(table) for api in workers))

    joins = (api.call("JoinTable", table_id=table.id, request_id=new_id()) for api in workers * 10)
    outcomes = await asyncio.gather(*map(outcome, joins))

    assert outcomes.count("TABLE_FULL") == 29
    assert [each.seat for each in outcomes if each != "TABLE_FULL"] == ["p3"]
    assert len(events(store, table)) == 4


@pytest.mark.parametrize("first", ["player", "clock"])
async def test_a_move_racing_its_own_time_out_has_one_outcome(start_worker, store, monkeypatch, first):
    """Both have passed their checks against the same head before either reaches Redis."""
    clock, player = await start_worker(), await start_worker()
    ready = {"clock": asyncio.Event(), "player": asyncio.Event()}
    won = asyncio.Event()

    def hold_appends(api):
        append = api.worker.host.rooms.log.append

        async def held(table_id, entry, *rest):
            event = json.loads(entry.data)
            if event["action"]["type"] == "moved":
                ready[event["cause"]].set()
                await asyncio.gather(*(each.wait() for each in ready.values()))
                if event["cause"] != first:
                    await won.wait()
            try:
                return await append(table_id, entry, *rest)
            finally:
                if event["action"]["type"] == "moved":
                    won.set()

        monkeypatch.setattr(api.worker.host.rooms.log, "append", held)

    hold_appends(clock)
    hold_appends(player)
    table = await clock.table(turn_seconds=2)
    answer = await outcome(player.act(table, "p1"))
    await won.wait()
    await clock.call("CloseTable", table.owner, table_id=table.id)

    offers = [
        event for event in events(store, table) if event.get("seat") == "p1" and "move" in event["action"]
    ]
    assert [event["cause"] for event in offers] == [first]
    assert (answer == "STALE_PROMPT") == (first == "clock")
    assert kinds(await player.history(table)).count("offered") == 1


async def test_resuming_while_the_old_stream_is_still_open(api):
    table = await api.table()
    old = api.as_seat("Watch", table, "p2")
    seen = await next_update(old)
    await api.act(table, "p1")
    await api.as_seat("Chat", table, "p3", text="between")

    new = api.as_seat("Watch", table, "p2", after_seq=seen.seq, after_hash=seen.hash)
    from_new = [await next_update(new), await next_update(new)]
    await api.as_seat("Chat", table, "p3", text="both")
    from_new.append(await next_update(new))

    assert [await next_update(old) for _ in range(3)] == from_new
    assert [update.seq - seen.seq for update in from_new] == [1, 2, 3]
    old.cancel()
    said = await api.as_seat("Chat", table, "p3", text="only the new one")
    assert (await next_update(new)).hash == said.hash


async def test_resuming_in_the_middle_of_fast_play_misses_and_repeats_nothing(start_worker):
    first, second = await start_worker(), await start_worker()
    table = await first.table(seats=4, bots=4, options={"cockroach": {"losing_count": 8}})
    updates = []
    while not (updates and updates[-1].over):
        after = {"after_seq": len(updates), "after_hash": updates[-1].hash if updates else b""}
        stream = (first, second)[len(updates) % 2].call("Watch", table_id=table.id, **after)
        for _ in range(7):
            if not (updates and updates[-1].over):
                updates.append(await next_update(stream))
        stream.cancel()
    assert updates == await first.history(table)
