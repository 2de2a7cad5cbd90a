"""Records that expire."""

import asyncio

import pytest

from facedown.client import AsyncClient
from facedown.jobs import expiry
from facedown.store import queues
from facedown.store.names import index_key, shard_of
from facedown.table_store.archive_check import check_archive
from tests.support import audit_calls
from tests.support.api import ADMIN_TOKEN, new_id, outcome, refused
from tests.support.disasters import lose_and_recover
from tests.support.moderation_calls import moderate, report
from tests.support.player_calls import (
    erased,
    exported,
    new_players,
    play_out,
    player_call,
    stored_bytes,
    table_of,
)


@pytest.fixture
def archive(tmp_path, monkeypatch):
    monkeypatch.setattr(expiry, "REMOVED_AFTER", 0)
    monkeypatch.setattr(queues, "CLAIM_LASTS", 1)
    return tmp_path / "archive"


def age(store, table, days):
    store.zincrby(index_key(shard_of(table.id), "dropped"), -days * 86_400_000, table.id)


def in_archive(archive):
    return {file.name[:24] for file in archive.glob("??/*")}


async def test_an_old_table_goes_with_all_that_quotes_it(start_worker, store, jobs, archive):
    api = await audit_calls.announced_worker(start_worker, store, archive)
    ann, bo, cy = await new_players(api)
    old, young, disputed = tables = [await table_of(api, ann, bo, cy) for _ in range(3)]
    await api.as_seat("Chat", old, "p1", text="I live in Leeds")
    await outcome(api.act(old, "p1", "nonsense"))
    await asyncio.gather(*(play_out(api, table) for table in tables))
    ruled, _ = [await audit_calls.dispute(api, table, "p1") for table in (old, disputed)]
    await audit_calls.call(
        api,
        "RuleOnDispute",
        ADMIN_TOKEN,
        dispute_id=ruled.id,
        note="Bad in Leeds",
        upheld=True,
        void_result=True,
    )
    report_id = await report(api, bo, ann, table_id=old.id)
    await jobs(archive)
    for table, days in (old, 31), (young, 29), (disputed, 31):
        age(store, table, days)
    await jobs(archive)
    assert in_archive(archive) == {table.id for table in tables} and b"Leeds" in stored_bytes(store)
    await api.now(old)

    await jobs(archive, archive_days=30)

    assert in_archive(archive) == {young.id, disputed.id} and b"Leeds" not in stored_bytes(store)
    for call in api.now(old), api.history(old), audit_calls.export(api, old, ADMIN_TOKEN):
        with refused("NOT_FOUND", "UNKNOWN_TABLE", "expired"):
            await call
    assert (await api.now(young)).over
    async with AsyncClient(api.address) as client:
        results = await client.list_results(token=ADMIN_TOKEN)
    assert {each.table_id: each.voided for each in results} == {
        old.id: True,
        young.id: False,
        disputed.id: False,
    }
    listed = (await audit_calls.call(api, "ListDisputes", ADMIN_TOKEN)).disputes
    assert [each.table_id for each in listed] == [disputed.id]
    assert not (await moderate(api, "GetPlayerReport", report_id=report_id)).texts
    seats = [line["table"] for line in await exported(api, ann.token) if line.get("kind") == "seat"]
    assert seats == [young.id, disputed.id]
    await player_call(api, "DeletePlayer", ann.token)
    await erased(api, ann.player.id)


async def test_an_expired_table_is_no_damage_and_is_never_made_again(start_worker, store, jobs, archive):
    api = await audit_calls.announced_worker(start_worker, store, archive)
    request_id = new_id()
    table = await audit_calls.short_game(api, request_id=request_id)
    await jobs(archive)
    age(store, table, 2)
    await jobs(archive, archive_days=1)
    log = api.worker.host.rooms.log
    assert [each async for each in check_archive(log.servers, log.archive)] == []
    await lose_and_recover(api, store, "restore")
    with refused("NOT_FOUND", "UNKNOWN_TABLE", "expired"):
        await audit_calls.short_game(await start_worker(archive=str(archive)), request_id=request_id)
