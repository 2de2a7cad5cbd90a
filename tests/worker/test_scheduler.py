"""The scheduler, on a clock that only work moves."""

import asyncio

import pytest

from facedown.worker import scheduler as module
from facedown.worker.scheduler import GIVE_WAY, SLICE, Scheduler


class Work:
    def __init__(self):
        self.scheduler, self.now, self.done = Scheduler(), 1.0, []

    async def steps(self, account, count, seconds):
        for _ in range(count):
            await self.scheduler.pace(account)
            self.now += seconds
            self.done.append(account)


@pytest.fixture
def work(monkeypatch):
    work = Work()
    monkeypatch.setattr(module, "perf_counter", lambda: work.now)
    return work


async def test_a_turn_of_the_loop_has_one_slice_however_many_tasks_wait(work):
    tasks = asyncio.gather(*(work.steps(f"client {number % 7}", 10, SLICE / 4) for number in range(200)))
    most = 0
    while not tasks.done():
        before = len(work.done)
        await asyncio.sleep(0)
        most = max(most, len(work.done) - before)
    assert len(work.done) == 2000 and most <= 5


async def test_clients_share_by_cost_and_not_by_their_number_of_tasks(work):
    greedy = [work.steps("greedy", 2, 2 * SLICE) for _ in range(300)]
    await asyncio.gather(*greedy, work.steps("modest", 200, SLICE / 5))
    last = max(place for place, account in enumerate(work.done) if account == "modest")
    assert work.done[:last].count("greedy") == pytest.approx(200 / 5 / 2, abs=2)


async def test_a_client_s_tasks_take_turns(work):
    order = []

    async def task(number):
        for _ in range(3):
            await work.steps("one", 1, SLICE * 1.1)
            order.append(number)

    await asyncio.gather(*map(task, range(50)))
    assert order == [*range(50)] * 3


async def test_other_work_gives_way_to_moves_but_is_not_starved(work):
    work.scheduler.moves = 1
    waiting = asyncio.create_task(work.steps("reader", 1, 0))
    await asyncio.sleep(0.02)
    assert not work.done
    work.now += GIVE_WAY * 1.1
    await waiting


async def test_a_task_that_is_cancelled_holds_nobody_up(work):
    tasks = [asyncio.create_task(work.steps("one", 2, SLICE * 1.1)) for _ in range(40)]
    await asyncio.sleep(0)
    for task in tasks[:-1]:
        task.cancel()
    await tasks[-1]
    assert work.done == ["one"] * 2
