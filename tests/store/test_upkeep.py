"""The jobs, and a backup, on the kinds of Redis that have several servers."""

import asyncio

from facedown.store.names import index_key, shard_of
from tests.store.steps import home, length, next_move, on, until


@on("sentinel", "cluster")
async def test_the_jobs_audit_a_finished_game(deployment, api, processes):
    processes.start("jobs", redis=deployment.url(), replicas=1)

    table = await api.finished_table(options={"cockroach": {"losing_count": 2}})

    await until(lambda: home(deployment, table)("ZSCORE", index_key(shard_of(table.id), "passed"), table.id))


@on("cluster")
async def test_a_backup_holds_the_tables_of_every_primary(deployment, start_worker, processes):
    api = await start_worker()
    tables = await asyncio.gather(*(api.table() for _ in range(20)))
    moves = [await next_move(api, table) for table in tables]

    async def run(command):
        done = await asyncio.to_thread(processes.run, command, "all.zip", redis=deployment.url(), replicas=1)
        assert done.returncode == 0, done.stderr

    await run("backup")
    deployment.empty()
    await run("restore")

    restored = await start_worker()
    await asyncio.gather(*(move(restored) for move in moves))
    assert {length(deployment, table) for table in tables} == {5}
