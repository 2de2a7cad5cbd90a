"""Many moves at once share their calls to Redis, and each still has its own outcome."""

import asyncio
import json

from facedown.store.functions import LIBRARY
from facedown.store.names import stream_key
from facedown.store.node import Node, unavailable
from tests.support.api import new_id, next_update, outcome


async def crowd(api, count):
    """Tables, each with a call that plays its first move."""
    tables = await asyncio.gather(*(api.table() for _ in range(count)))
    prompts = [(await api.now(table, "p1")).prompt for table in tables]

    def move(table, prompt):
        fields = {"prompt_id": prompt.id, "text": prompt.default_move, "request_id": new_id()}
        return lambda **other: api.as_seat("Act", table, "p1", **fields | other)

    return tables, list(map(move, tables, prompts))


async def seq_or_reason(call):
    answer = await outcome(call)
    return answer if isinstance(answer, str) else answer.seq


async def test_refused_repeated_and_damaged_moves_leave_the_rest_of_their_batch_alone(api, store):
    tables, moves = await crowd(api, 12)
    store.set(stream_key(tables[0].id, "requests"), "damaged")
    streams = [api.as_seat("Watch", table, "p2", after_seq=4) for table in tables[2:]]

    calls = [moves[0](), moves[1](text="accept"), *(move() for move in moves[2:] * 2)]
    outcomes = await asyncio.gather(*map(seq_or_reason, calls))

    assert outcomes == ["TABLE_HALTED", "ILLEGAL_MOVE", *[5] * 20]
    assert [store.xlen(stream_key(table.id, "log")) for table in tables] == [4, 4, *[5] * 10]
    assert [(await next_update(stream)).seq for stream in streams] == [5] * 10


async def test_moves_that_wait_behind_a_failed_call_are_all_answered_and_can_be_retried(api, monkeypatch):
    _, moves = await crowd(api, 12)

    async def fail(*_, **__):
        await asyncio.sleep(0.02)
        raise unavailable("it is away")

    async def staggered(place, move):
        await asyncio.sleep(place * 0.005)
        return await seq_or_reason(move())

    await asyncio.gather(*(api.table() for _ in range(4)))
    monkeypatch.setattr(api.worker.host.rooms.log.servers, "attempt", fail)
    assert await asyncio.gather(*map(staggered, range(12), moves)) == ["STORE_UNAVAILABLE"] * 12

    monkeypatch.undo()
    assert await asyncio.gather(*(seq_or_reason(move()) for move in moves)) == [5] * 12


async def test_a_move_that_came_in_time_beats_the_clock_while_it_waits_for_its_batch(api, store, monkeypatch):
    table = await api.table(turn_seconds=3)
    prompt = (await api.now(table, "p1")).prompt
    log, called = api.worker.host.rooms.log, asyncio.Event()
    waits = iter([called.wait()])
    monkeypatch.setattr(log, "next_batch", lambda _: next(waits, None))

    moving = api.as_seat("Act", table, "p1", prompt_id=prompt.id, text=prompt.default_move)
    while log.clock(table.id).now() < prompt.deadline.ToMilliseconds() + 500:
        await asyncio.sleep(0.05)
    called.set()

    assert await seq_or_reason(moving) == 5
    [(_, fields)] = store.xrange(stream_key(table.id, "log"), "5-0", "5-0")
    assert json.loads(fields[b"event"])["cause"] == "player"


async def test_a_lone_move_does_not_wait_for_company_and_a_crowd_s_share_one_call(api, monkeypatch):
    log, sent, send = api.worker.host.rooms.log, [], Node.send
    tables = [await api.table() for _ in range(8)]
    await log.read(tables[0].id, 2)
    assert log.next_batch(tables[0].id) is None

    async def read_with_the_next_batch(table):
        await log.next_batch(table.id)
        return await log.read(table.id, 4)

    await asyncio.gather(*(log.read(table.id, 2) for table in tables))
    monkeypatch.setattr(Node, "send", lambda node, commands: sent.extend(commands) or send(node, commands))
    pages = await asyncio.gather(*map(read_with_the_next_batch, tables))

    assert [entry.seq for [entry] in pages] == [4] * 8
    assert [command[:2] for command in sent].count(("FCALL", f"{LIBRARY}_read")) == 1
