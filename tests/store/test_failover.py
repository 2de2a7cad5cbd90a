"""Replicas, and what happens when one takes over."""

import asyncio

import pytest

from facedown.store.names import HOST, key
from facedown.store.servers import connect
from tests.store.steps import collected, home, length, next_move, on, retried, unavailable, until, watching
from tests.support.api import next_update, refused
from tests.support.deployments import SERVICE, settles

REPLICATED = on("sentinel", "cluster")


@REPLICATED
async def test_nothing_is_acknowledged_or_shown_until_the_replica_confirms(deployment, start_worker):
    writer, reader, cold = [await start_worker(replicas=1) for _ in range(3)]
    table = await writer.table()
    before, move = length(deployment, table), await next_move(writer, table)
    streams = [collected(await watching(api, table)) for api in (writer, reader)]
    replica = deployment.replica_of(home(deployment, table))

    async def is_refused(call):
        with unavailable("0 of 1 replicas"):
            await call

    replica.freeze()
    await is_refused(move())
    await asyncio.gather(*map(is_refused, [move(writer), move(cold), reader.now(table)]))
    assert [updates for updates, _ in streams] == [[], []]
    replica.thaw()

    await until(lambda: all(updates for updates, _ in streams))  # with no retry: the move was stored
    result = await retried(move)
    assert result.seq == before + 1 == length(deployment, table)
    for updates, collecting in streams:
        assert [update.hash for update in updates] == [result.hash]
        collecting.cancel()


@on("sentinel")
async def test_an_idle_worker_knows_that_a_missing_replica_is_an_outage(deployment, servers):
    clock, replica = servers.node(HOST).clock, deployment.replica_of(deployment.primary(HOST))
    frozen_at = clock.now()

    replica.freeze()
    while clock.steady_since <= frozen_at:
        await servers.run(HOST, ("PING",), confirm=False)  # the primary itself answers throughout
        assert clock.now() < frozen_at + 60_000
        await asyncio.sleep(0.05)


@REPLICATED
@pytest.mark.parametrize("fault", ["kill", "freeze"])
async def test_a_failover_loses_no_confirmed_move(deployment, start_worker, fault):
    api, other = await start_worker(replicas=1), await start_worker(replicas=1)
    table = await api.table()
    confirmed = await (await next_move(api, table))()
    stream, move = await watching(other, table), await next_move(api, table)
    primary = home(deployment, table)
    replica = deployment.replica_of(primary)

    getattr(primary, fault)()
    promoting = asyncio.create_task(asyncio.to_thread(deployment.promote, replica))
    with unavailable():
        await move()
    await promoting
    await asyncio.to_thread(deployment.heal)

    result = await retried(move)
    assert home(deployment, table) is replica
    assert result.seq == confirmed.seq + 1 == length(deployment, table)
    assert (await next_update(stream)).hash == result.hash
    assert (await retried(lambda: other.history(table)))[confirmed.seq - 1].hash == confirmed.hash


@REPLICATED
async def test_a_planned_failover_is_followed_though_the_old_primary_still_answers(deployment, servers):
    old, marker = deployment.primary(HOST), key(HOST, "marker")
    new = deployment.replica_of(old)
    await servers.run(HOST, ("SET", marker, "before"))

    def is_promoted():
        # Sentinel gives a failover up if its replica has only just come back, so it is asked again.
        if deployment.sentinels and not new.is_primary:
            deployment.sentinels[-1]("SENTINEL", "FAILOVER", SERVICE)
        return new.is_primary

    if not deployment.sentinels:
        new("CLUSTER", "FAILOVER")
    await asyncio.to_thread(settles, is_promoted, "the promotion")

    assert await retried(lambda: servers.run(HOST, ("SET", marker, "after", "GET"))) in (
        [b"before"],
        [b"after"],
    )
    assert new("GET", marker) == b"after"


@REPLICATED
async def test_a_rollback_is_noticed_by_workers_and_told_to_clients(deployment, start_worker):
    api, idle = await start_worker(), await start_worker()
    table = await (await start_worker(replicas=1)).table()
    primary, kept = home(deployment, table), length(deployment, table)
    replica = deployment.replica_of(primary)

    replica.freeze()
    primary("CLIENT", "KILL", "TYPE", "replica")
    lost = await (await next_move(api, table))()
    stale_move, stream = await next_move(idle, table), await watching(api, table)
    primary.kill()
    replica.thaw()
    await asyncio.to_thread(deployment.promote, replica)

    with refused("DATA_LOSS", "HISTORY_LOST"):
        await next_update(stream)
    assert (await retried(lambda: api.now(table))).seq == kept
    other = await (await next_move(api, table))()
    assert other.seq == lost.seq and other.hash != lost.hash
    with refused("FAILED_PRECONDITION", "STALE_PROMPT"):
        await retried(stale_move)
    for worker in (api, idle):
        with refused("DATA_LOSS", "HISTORY_LOST"):
            await next_update(worker.as_seat("Watch", table, None, after_seq=lost.seq, after_hash=lost.hash))
        assert (await worker.now(table)).hash == other.hash


@REPLICATED
async def test_a_dead_seed_is_passed_over(deployment):
    seeds = deployment.sentinels or deployment.servers
    dead = next(server for server in seeds if server is not deployment.primary(HOST))
    seeds.sort(key=lambda server: server is not dead)
    dead.kill()

    servers = await connect(deployment.url())

    assert await servers.run(HOST, ("PING",)) == [b"PONG"]
    await servers.close()
