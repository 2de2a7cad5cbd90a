"""Moving a Cluster's slots under running workers."""

import asyncio

from facedown.store.names import SHARDS, key, shard_of, stream_key
from tests.store.steps import home, length, next_move, on, retried, unavailable, watching
from tests.support.api import next_update

pytestmark = on("cluster")


async def test_a_move_follows_a_slot_that_has_moved_without_a_refusal(deployment, start_worker):
    api, other = await start_worker(replicas=1), await start_worker(replicas=1)
    table = await api.table()
    stream, move, source = await watching(other, table), await next_move(api, table), home(deployment, table)
    for primary in deployment.primaries():
        primary("FUNCTION", "FLUSH")

    with deployment.moving(shard_of(table.id)):
        pass
    result = await move()

    assert home(deployment, table) is not source and result.seq == length(deployment, table)
    assert (await next_update(stream)).hash == result.hash


async def test_commands_run_once_on_whichever_side_holds_their_key(deployment, servers):
    shard = SHARDS[7]
    moved, left, new = (key(shard, name) for name in ("moved", "left", "new"))
    await servers.run(shard, ("INCR", moved), ("INCR", left))

    with deployment.moving(shard) as carry:
        carry(moved)
        assert [await servers.run(shard, ("INCR", each)) for each in (moved, left, new)] == [[2], [2], [1]]
        split = asyncio.create_task(retried(lambda: servers.run(shard, ("MGET", moved, left, new))))
        await asyncio.sleep(0.1)
        assert not split.done()

    assert await split == [[b"2", b"2", b"1"]]


async def test_commands_of_which_some_ran_are_not_sent_again(deployment, servers):
    shard = SHARDS[8]
    moved, left = key(shard, "moved"), key(shard, "left")
    await servers.run(shard, ("INCR", moved), ("INCR", left))

    with deployment.moving(shard) as carry:
        carry(moved)
        [refusal] = await asyncio.gather(
            servers.run(shard, ("INCR", moved), ("INCR", left)), return_exceptions=True
        )

    assert refusal.reason == "STORE_UNAVAILABLE"
    assert await servers.run(shard, ("MGET", moved, left)) == [[b"1", b"2"]]


async def test_a_slot_stuck_half_way_fails_only_its_own_tables(deployment, start_worker):
    api = await start_worker(replicas=1)
    stuck, *others = await asyncio.gather(*(api.table() for _ in range(40)))
    source, before = home(deployment, stuck), length(deployment, stuck)
    neighbours = [
        table
        for table in others
        if home(deployment, table) is source and shard_of(table.id) != shard_of(stuck.id)
    ]
    stuck_move, *moves = [await next_move(api, table) for table in (stuck, *neighbours)]

    with deployment.moving(shard_of(stuck.id)) as carry:
        carry(stream_key(stuck.id, "log"))
        trying, *results = stuck_move(), *await asyncio.gather(*(move() for move in moves))
        with unavailable():
            await trying
        assert results and {result.seq for result in results} == {before + 1}
        assert (await api.now(stuck)).seq == before
        assert not (await api.call("ListTables")).tables

    assert (await retried(stuck_move)).seq == before + 1 == length(deployment, stuck)
