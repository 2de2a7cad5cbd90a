"""A kind of stream that is no table gets appends, retries, deadlines, backup and rebuild from the store."""

import asyncio
import io

import pytest
from pydantic import BaseModel, TypeAdapter

from facedown.store import backup, indexes
from facedown.store.backup_file import Backup
from facedown.store.host_keys import HostKeys
from facedown.store.model_streams import ModelStreams
from facedown.store.names import SHARDS, index_key, shard_of
from facedown.store.requests import Request
from facedown.store.sections import CannotCopy, Section
from facedown.table.refusals import Refusal
from facedown.table_store.log import TableLog

ID = "a" * 24


class Added(BaseModel):
    amount: int


class Sums(ModelStreams):
    """A sum is due, at the time 1, for as long as it is odd."""

    prefix, indexes, actions = "sum-", ("sum-deadlines",), TypeAdapter(Added)

    def apply(self, state, action, at):
        return (state or 0) + action.amount

    def scores(self, state):
        return {"sum-deadlines": 1 if state and state % 2 else None}

    async def add(self, amount, request=None):
        return (await self.write(ID, lambda *_: Added(amount=amount), request)).state

    async def due(self):
        return [stream_id for _, stream_id in await indexes.overdue(self.servers, "sum-deadlines", 0, 10)]


@pytest.fixture
def sums(servers):
    return Sums(servers)


async def test_of_racing_writers_each_decides_on_the_head(sums):
    def double(total, now):
        return Added(amount=total or 1)

    await asyncio.gather(*(Sums(sums.servers).write(ID, double) for _ in range(8)))
    head = await sums.load(ID)
    assert (head.seq, head.state) == (8, 2**7)


async def test_a_request_is_done_once(sums):
    assert await asyncio.gather(*(sums.add(5, Request("k", "five")) for _ in range(3))) == [5, 5, 5]
    with pytest.raises(Refusal, match="already used"):
        await sums.add(6, Request("k", "six"))


async def test_a_deadline_moves_with_the_append(sums):
    await sums.add(1)
    assert await sums.due() == [ID]
    await sums.add(1)
    assert await sums.due() == []


async def test_a_damaged_index_hides_no_deadline_in_another_shard(sums):
    await sums.add(1)
    for shard in SHARDS:
        if shard != shard_of(ID):
            await sums.servers.run(shard, ("SET", index_key(shard, "sum-deadlines"), "damaged"))
    assert await sums.due() == [ID]


async def test_a_fold_of_a_history_that_was_lost_is_not_built_on(sums, deployment):
    await sums.add(1)
    lost = await sums.load(ID)
    deployment.empty()
    await sums.add(2)
    assert (await sums.load(ID, lost)).state == 2


async def test_kinds_do_not_see_each_other_and_a_newer_version_is_left_alone(sums, monkeypatch):
    monkeypatch.setattr(Sums, "version", 2)
    await sums.add(1)
    monkeypatch.undo()
    assert await sums.ids() == {ID} and await TableLog(sums.servers).ids() == set()
    with pytest.raises(Refusal, match="newer version"):
        await sums.load(ID)


async def test_a_backup_and_a_rebuild_bring_back_its_events_requests_and_deadlines(sums, deployment):
    servers, sections = sums.servers, [Section("sums", sums)]
    await HostKeys.load(servers)
    await sums.add(3, Request("k", "three"))
    await backup.back_up(servers, sections, file := io.BytesIO())
    with pytest.raises(CannotCopy, match="has sums already"):
        await backup.restore(servers, sections, Backup(file))
    deployment.empty()

    await backup.restore(servers, sections, Backup(file))
    rebuilt = await backup.rebuild_all(sections)

    assert rebuilt.counts == {"sums": 1} and await sums.due() == [ID]
    assert await sums.add(3, Request("k", "three")) == 3
