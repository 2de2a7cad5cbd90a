"""Small versions of `bench/run crowd` and `bench/run tournament`."""

import asyncio

import psutil
import pytest

from bench import club_faults
from tests.support.api import ADMIN_TOKEN
from tests.support.playing import running

pytestmark = pytest.mark.usefixtures("quick_looks")


@pytest.fixture
async def club(api, processes, redis_url, store):
    """Gives a Club, from a way to replace the jobs. The worker that survives is in this process."""
    doomed = await asyncio.to_thread(processes.worker, redis_url)
    yield lambda replace_jobs=None: club_faults.Club(
        [doomed.address, api.address], ADMIN_TOKEN, store, doomed.kill, replace_jobs
    )
    assert doomed.wait(30) == -9


async def test_everybody_gets_exactly_one_table_though_a_worker_is_killed(club):
    figures = (await club_faults.crowd(club(), tables=4, wait=0.5))["crowd"]
    expected = {"with_one_table": 16, "full_tables": 4, "tables_made": 4, "places_left": 0}
    assert {name: figures[name] for name in expected} == expected


async def test_a_tournament_outlives_a_worker_and_the_jobs(club, processes, redis_url, jobs):
    doomed, is_killed = processes.start("jobs", "--redis", redis_url), asyncio.Event()

    def kill():
        for each in *psutil.Process(doomed.pid).children(recursive=True), doomed:
            each.kill()
        is_killed.set()

    async def take_over():
        while await is_killed.wait():
            await jobs()
            await asyncio.sleep(0.1)

    async with running(take_over()):
        figures = (await club_faults.tournament(club(kill), bots=4, seats=2, rounds=2, hands=1))["tournament"]
    expected = dict.fromkeys(("tables", "results", "played_every_round", "points_as_in_results"), 4)
    expected |= {"killed": 2, "ended": "completed", "draws_check": True}
    assert {name: figures[name] for name in expected} == expected
