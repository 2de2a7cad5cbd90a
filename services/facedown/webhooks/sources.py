"""Where messages come from. Each source reads what is stored anyway, so nothing that writes waits for one."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Protocol

from facedown.disputes.rulings import LAST_RULED, Rulings
from facedown.disputes.store import FILED, Disputes, table_of
from facedown.store.indexes import Scored, at_least
from facedown.store.servers import Servers
from facedown.table.refusals import BrokenLog
from facedown.webhooks.messages import Message, new_message
from facedown.webhooks.outbox import Outbox, State, Step

AT_A_TIME = 200  # things that a source reads in one turn
OVERLAP = 600_000  # ms; far more than a write can come after the time that it bears


class Source(Protocol):
    async def turn(self, outbox: Outbox, state: State) -> bool:
        """Queue messages for what is new. True if there may be more."""


def wanted(messages: list[Message], state: State) -> list[Message]:
    return [each for each in messages if each.at >= state.since and each.type in state.events.split()]


class IndexSource:
    """Follows an index that is scored by time. Members may come late, so each turn looks back a little."""

    def __init__(
        self, servers: Servers, index: str, read: Callable[[int, str], Awaitable[list[Message]]]
    ) -> None:
        self._servers, self._index, self._read = servers, index, read
        self._done: set[Scored] = set()  # within the overlap

    async def turn(self, outbox: Outbox, state: State) -> bool:
        cursor = state.cursor(self._index)
        reached = int(cursor or state.since)
        found = await at_least(self._servers, self._index, max(reached - OVERLAP, state.since))
        self._done &= set(found)
        if not (new := sorted(set(found) - self._done)[:AT_A_TIME]):
            return False
        messages = [message for each in new for message in await self._read(*each)]
        step = Step(self._index, cursor, str(max(reached, min(new[-1][0], outbox.now()))))
        if await outbox.add(wanted(messages, state), step, once=True):
            self._done.update(new)
        return len(new) == AT_A_TIME


def index_sources(servers: Servers) -> list[Source]:
    return [
        IndexSource(servers, "failed", _failed_audit),
        IndexSource(servers, FILED, partial(_dispute, Disputes(servers))),
        IndexSource(servers, LAST_RULED, partial(_rulings, Rulings(servers))),
    ]


async def _failed_audit(at: int, table_id: str) -> list[Message]:
    return [new_message("audit.failed", table_id, at, {"table_id": table_id})]


async def _dispute(disputes: Disputes, at: int, dispute_id: str) -> list[Message]:
    if (dispute := await disputes.get(dispute_id)) is None:
        return []
    data = {
        "dispute_id": dispute_id,
        "table_id": dispute.table_id,
        "seat": dispute.seat,
        "hand": dispute.hand,
    }
    return [new_message("dispute.filed", dispute_id, at, data)]


async def _rulings(rulings: Rulings, _: int, dispute_id: str) -> list[Message]:
    messages = []
    with suppress(BrokenLog):  # the worker logs it, and it must not hold up the others
        for number, (ruled, at) in enumerate((await rulings.load(dispute_id)).state or (), 1):
            data = {"dispute_id": dispute_id, "table_id": table_of(dispute_id), "number": number}
            data |= {"upheld": ruled.upheld, "void_result": ruled.void_result}
            messages.append(new_message("dispute.ruled", f"{dispute_id} {number} {at}", at, data))
    return messages
