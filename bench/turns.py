"""Several sides at once, playing in turns so short that the machine is the same for each."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from statistics import median

from bench.loads import Load, Tally, Workload, running_load
from bench.processes import BenchFailed, cpu_seconds, resident_bytes, suspend, wait_for
from bench.reports import progress
from bench.rounds import Results
from bench.sides import Deployment, Side
from bench.trials import MEGA, Figures, Meter, costs, settle

TURN = 0.4  # seconds

Entrant = tuple[Callable[..., AbstractContextManager[Side]], Workload]


@dataclass(frozen=True)
class Schedule:
    """In turns of each side. A warm-up ends once half the tables have finished a game, within its bounds."""

    least_warmup: int
    most_warmup: int
    a_round: int


class Contestant:
    """A side under load. Its jobs have turns of their own, or they would run in those of other sides."""

    def __init__(self, side: Side, load: Load, workload: Workload) -> None:
        self.side, self.load, self.workload = side, load, workload
        self.audit_seconds = 0.0  # of CPU: the jobs', and Redis's in their turns
        self._tallies: list[Tally] = []
        self._seconds: defaultdict[str, float] = defaultdict(float)  # since the last `figures`

    def play(self) -> None:
        began, meter, client = time.monotonic(), Meter(self.side), cpu_seconds(self.load.process)
        self.load.tally()
        time.sleep(TURN)
        self._tallies.append(tally := self.load.rest())
        spent = {"load": cpu_seconds(self.load.process) - client, "wall": time.monotonic() - began}
        for part, seconds in (meter.read() | spent).items():
            self._seconds[part] += seconds
        if tally.tables < self.workload.tables:
            raise BenchFailed(f"Only {tally.tables} of {self.workload.tables} tables moved in a turn.")

    def audit(self) -> None:
        if isinstance(side := self.side, Deployment) and side.audit_backlog():
            meter = Meter(side)
            suspend(*side.parts["jobs"], wanted=False)
            wait_for(lambda: not side.audit_backlog(), "the audits to finish")
            suspend(*side.parts["jobs"])
            used = meter.read()
            self.audit_seconds += used["jobs"] + used["redis"]

    def finish(self) -> None:
        """Ends the open games, so that every action is audited."""
        if isinstance(self.side, Deployment):
            self.load.stop()
            self.side.close_tables()
            self.audit()

    def figures(self) -> Callable[[], Figures]:
        """Of the turns since the last call. Call the result after `finish`, since audits lag behind."""
        tallies, used, self._tallies, self._seconds = self._tallies, self._seconds, [], defaultdict(float)
        wall, client, total = used.pop("wall"), used.pop("load"), Counter[str]()
        for tally in tallies:
            total.update(vars(tally))
        figures = {
            "actions_per_s": total["actions"] / wall,
            "p50_ms": median(each.p50_ms for each in tallies),
            "p99_ms": median(each.p99_ms for each in tallies),
            "update_bytes": total["update_bytes"] / total["updates"],
            "wire_bytes": total["wire_bytes"] / total["updates"],
            "server_mb": resident_bytes(*self.side.parts["server"]) / MEGA,
            "server_busy": sum(used.values()) / wall,
            "load_busy": client / wall,
            "actions": total["actions"],
            "games": total["games"],
        }
        return lambda: costs(used, total["actions"], self.audit_seconds, self.load.actions) | figures


def in_turns(entrants: Mapping[str, Entrant], schedule: Schedule, rounds: int) -> Results:
    with ExitStack() as stack:
        progress(f"Starting {'; '.join(entrants)}.")
        sides = {name: stack.enter_context(start()) for name, (start, _) in entrants.items()}
        field = {name: stack.enter_context(_seated(sides[name], entrants[name][1])) for name in entrants}
        _warm_up(list(field.values()), schedule)
        found = defaultdict(list)
        for number in range(rounds):
            progress(f"round {number + 1} of {rounds}")
            for turn in range(schedule.a_round):
                for contestant in reversed(field.values()) if turn % 2 else field.values():
                    contestant.play()
            for name, contestant in field.items():
                contestant.audit()
                found[name].append(contestant.figures())
        for contestant in field.values():
            contestant.finish()
        return {name: [figures() for figures in found[name]] for name in field}


@contextmanager
def _seated(side: Side, workload: Workload) -> Iterator[Contestant]:
    settle(side)
    suspend(*side.parts.get("jobs", ()))
    try:
        with running_load(side.client(workload)) as load:
            yield Contestant(side, load, workload)
    finally:
        suspend(*side.parts.get("jobs", ()), wanted=False)


def _warm_up(field: list[Contestant], schedule: Schedule) -> None:
    for turn in range(schedule.most_warmup):
        for each in field:
            if turn < schedule.least_warmup or each.load.games < each.workload.tables / 2:
                each.play()
    for each in field:
        each.audit()
        each.figures()
