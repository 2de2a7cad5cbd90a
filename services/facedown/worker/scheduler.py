"""Shares the event loop: moves and clocks go first, and other work runs in short slices between them."""

import asyncio
from collections.abc import Hashable
from contextvars import ContextVar
from itertools import chain, islice
from time import perf_counter, thread_time
from weakref import WeakValueDictionary

SLICE = 0.0005  # seconds of other work in one turn of the loop
GIVE_WAY = 0.004  # seconds for which a slice waits while moves are under way
LEAST_SHARE = 0.25  # of that wait, for the slice after it: moves cannot starve other work
MOST_WOKEN = 32  # tasks for one slice
PAUSE = 0.002  # seconds between looks at whether the loop has a backlog

# Who pays for the work of the current task: a caller's address. Tasks inherit it.
CLIENT: ContextVar[str] = ContextVar("client", default="host")


class Scheduler:
    """Each slice goes to the accounts that have used the least time. An account's tasks take turns."""

    def __init__(self) -> None:
        self.moves = 0  # that are under way
        self._waiting: dict[str, dict[object, asyncio.Future[None]]] = {}
        self._spent: dict[str, float] = {}  # seconds, by account
        self._least_spent = 0.0  # where a new account starts
        self._account, self._since, self._ends = "", 0.0, 0.0  # of the slice that is running
        self._runner: asyncio.Task[None] | None = None
        self._lines: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    async def pace(self, account: str = "", cost: float = 0) -> None:
        """Call before each small step of work. It returns at once while the caller's slice lasts.

        The account, by default the client's, pays for the time until the task next waits, and for
        `cost`: an estimate, in seconds, of what the step leaves for other tasks to do.
        """
        account = account or CLIENT.get()
        if perf_counter() >= self._ends:
            await self._wait(account)
        self._switch_to(account)
        self._spent[account] += cost
        self._ends -= cost

    def line(self, *key: Hashable, at_once: int = 1) -> asyncio.Semaphore:
        """The queue with this key, which lasts as long as anyone is in it."""
        return self._lines.setdefault(key, asyncio.Semaphore(at_once))

    async def let_backlog_pass(self, most_seconds: float) -> None:
        """Returns once the loop has idled, and so has read every request that had reached it."""
        until = perf_counter() + most_seconds
        self.moves += 1
        try:
            while (began := perf_counter()) < until:
                worked = thread_time()
                await asyncio.sleep(PAUSE)
                if thread_time() - worked < min(PAUSE, perf_counter() - began) / 2:
                    return
        finally:
            self.moves -= 1

    async def _wait(self, account: str) -> None:
        tasks, ticket = self._waiting.setdefault(account, {}), object()
        self._spent[account] = max(self._spent.get(account, 0), self._least_spent)
        self._runner = self._runner or asyncio.create_task(self._run())
        try:
            while perf_counter() >= self._ends:  # a task that is woken too late keeps its place
                tasks[ticket] = asyncio.Future()
                await tasks[ticket]
        finally:
            tasks.pop(ticket, None)
            if not tasks:
                del self._waiting[account]

    async def _run(self) -> None:
        try:
            while self._waiting:
                began = perf_counter()
                while self.moves and perf_counter() < began + GIVE_WAY:
                    await asyncio.sleep(0.001)
                length = max(SLICE, min(perf_counter() - began, 10 * GIVE_WAY) * LEAST_SHARE)
                # The start, the woken tasks and this task follow each other in one turn of the loop.
                asyncio.get_running_loop().call_soon(self._start_slice, length)
                self._wake_next()
                await asyncio.sleep(0)
                self._switch_to("")
                overrun, self._ends = perf_counter() - self._ends, 0
                if overrun > GIVE_WAY:  # a step that cannot be cut short is followed by a rest as long
                    await asyncio.sleep(overrun)
        finally:
            self._runner, self._ends = None, 0
            self._spent, self._least_spent = {}, 0

    def _start_slice(self, length: float) -> None:
        self._ends = perf_counter() + length

    def _wake_next(self) -> None:
        accounts = sorted(self._waiting, key=lambda account: self._spent.setdefault(account, 0))
        if accounts:
            self._least_spent = least = self._spent[accounts[0]]
            self._spent = {account: spent for account, spent in self._spent.items() if spent >= least}
        for woken in islice(
            chain.from_iterable(self._waiting[each].values() for each in accounts), MOST_WOKEN
        ):
            if not woken.done():
                woken.set_result(None)

    def _switch_to(self, account: str) -> None:
        now = perf_counter()
        if self._account:
            self._spent[self._account] += now - self._since
        if account:
            self._spent.setdefault(account, self._least_spent)
        self._account, self._since = account, now
