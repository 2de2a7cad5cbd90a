"""DeletePlayer, and the erasure that follows it."""

import asyncio
import gzip
import json

from prometheus_client import REGISTRY

from facedown.players import upkeep
from facedown.store import queues
from facedown.store.node import unavailable
from facedown.v1 import table_pb2
from facedown.worker.player_tables import PlayerTables
from tests.support import audit_calls
from tests.support.api import ADMIN_TOKEN, eventually, new_id, outcome
from tests.support.player_calls import (
    erased,
    exported,
    new_player,
    new_players,
    play_out,
    player_call,
    stored_bytes,
    table_of,
    who,
    wrong,
)
from tests.support.scribe import verdict_of

ANNS = ("Annabel", "Annette", "I live in Leeds", "My number is 555", "Write to me")
BOS = ("Boris", "I like bats", "Typed by mistake")


def found_in(data, words):
    return [each for each in words if each.encode() in data]


async def test_erasure_reaches_redis_the_archive_reports_and_every_worker(
    start_worker, store, jobs, tmp_path
):
    api = await audit_calls.announced_worker(start_worker, store, tmp_path)
    other, (ann, bo, cy) = await start_worker(archive=str(tmp_path)), await new_players(api)
    tables = archived, ended, live = [await table_of(api, ann, bo, cy) for _ in range(3)]
    filling = await table_of(api, ann, bo)
    await player_call(api, "RenamePlayer", ann.token, name="Annette")
    disputes = []

    async def mistype(table, seat, text):
        assert await outcome(api.as_seat("Act", table, seat, prompt_id="x", text=text)) in (
            "STALE_PROMPT",
            "TABLE_ENDED",
        )

    for table in tables:
        await api.as_seat("Chat", table, "p1", text="I live in Leeds")
        await api.as_seat("Chat", table, "p2", text="I like bats")
        await mistype(table, "p1", "Write to me")
        await mistype(table, "p2", "Typed by mistake")
        await (api.act(table, "p1") if table is live else play_out(api, table))
        disputes.append(await audit_calls.dispute(api, table, "p1", note="My number is 555"))
        disputes.append(await audit_calls.dispute(api, table, "p2"))
        await jobs(tmp_path, retention_seconds=0 if table is archived else 3600)
    assert [audit_calls.stages(store, each) for each in (archived, ended)] == [["dropped"], ["archived"]]

    async def everywhere():
        """What Redis holds, what the archive holds, and what the other worker serves."""
        served = []
        for table in *tables, filling:
            served += await other.as_seat("GetTable", table, "p2"), await other.history(table, "p2")
        served += [await audit_calls.export(other, table, ADMIN_TOKEN) for table in (archived, ended)]
        served += [
            await audit_calls.call(other, "GetDispute", ADMIN_TOKEN, dispute_id=each.id) for each in disputes
        ]
        files = b"".join(gzip.decompress(file.read_bytes()) for file in tmp_path.rglob("*.gz"))
        files += b"".join(file.read_bytes() for file in tmp_path.rglob("*.json"))
        return stored_bytes(store), files, str(served).encode()

    before = await everywhere()
    assert [len(found_in(each, ANNS)) for each in before] == [5, 3, 4]
    await player_call(api, "DeletePlayer", ann.token)
    await erased(api, ann.player.id)
    await mistype(ended, "p1", "Write to me")
    assert [found_in(each, ANNS) for each in (await everywhere())[:2]] == [[], []]

    async def is_forgotten():
        return not found_in((await everywhere())[2], ANNS) or await asyncio.sleep(2.5)

    await eventually(is_forgotten)
    assert [found_in(each, BOS) for each in await everywhere()] == [list(BOS)] * 3
    for table, presence in (live, table_pb2.PRESENCE_LEFT), (filling, table_pb2.PRESENCE_FREE):
        assert (await other.as_seat("GetTable", table, "p2")).table.players[0].presence == presence
        for token in table.tokens["p1"], table.owner:
            assert await outcome(other.call("GetTable", token, table_id=table.id)) == "WRONG_TOKEN"
    for table in archived, ended:
        verdict = verdict_of(await audit_calls.export(other, table, ADMIN_TOKEN))
        assert verdict.status == "passed" and "erased" in [each.kind for each in verdict.remarks]
    await jobs(tmp_path)
    assert audit_calls.stages(store, ended) == ["dropped"]
    assert found_in((await everywhere())[1], ANNS) == []


async def test_a_deleted_player_never_comes_back(api, provider, start_worker, store):
    other, request_id = await start_worker(**provider.settings), new_id()
    ann = await new_player(api, request_id=request_id)
    link_code = (await player_call(api, "CreateLinkCode", ann.token)).link_code
    await player_call(other, "SignIn", ann.token, jwt=provider.token())
    await player_call(api, "DeletePlayer", ann.token)
    for _ in "deleted", "erased":
        await player_call(other, "DeletePlayer", ann.token)
        assert await who(other, ann.token) == "WRONG_TOKEN"
        for call in (
            new_player(other, request_id=request_id),
            player_call(other, "SignIn", link_code=link_code),
            player_call(other, "SignIn", recovery_code=ann.recovery_code),
            other.call("CreateTable", ann.token, game="cockroach", seats=3),
        ):
            with wrong():
                await call
        profile = (await player_call(other, "GetPlayer", player_id=ann.player.id)).player
        assert (profile.deleted, profile.name) == (True, "")
        await erased(api, ann.player.id)
    left = await exported(api, ADMIN_TOKEN, player_id=ann.player.id)
    assert [line["type"] for line in left[1:]] == ["erasing", "erased"]
    [account] = store.keys("fd:*:account-log:*")
    assert ann.player.id.encode() not in str(store.xrange(account)).encode()


async def test_an_erasure_goes_on_from_where_it_failed(api, store, monkeypatch):
    ann = await new_player(api, "Annabel")
    stuck, *_ = tables = [await table_of(api, ann) for _ in range(6)]
    erase, visited, is_down = PlayerTables.erase, [], True

    async def erase_or_fail(self, table_id, player_id):
        if table_id == stuck.id and is_down:
            raise unavailable("of a test")
        visited.append(table_id)
        await erase(self, table_id, player_id)

    async def only_one_is_left():
        lines = await exported(api, ADMIN_TOKEN, player_id=ann.player.id)
        return [line.get("tables") for line in lines[1:]] == [[stuck.id]] and "Annabel" not in json.dumps(
            lines
        )

    async def backlog_is(size):
        return REGISTRY.get_sample_value("facedown_erasure_backlog") == size

    monkeypatch.setattr(PlayerTables, "erase", erase_or_fail)
    monkeypatch.setattr(queues, "CLAIM_LASTS", 500)
    monkeypatch.setattr(upkeep, "GAUGE_SECONDS", 0.1)
    await player_call(api, "DeletePlayer", ann.token)
    await eventually(only_one_is_left)
    await eventually(lambda: backlog_is(1))
    assert (await player_call(api, "GetPlayer", ADMIN_TOKEN, player_id=ann.player.id)).details.erasing
    assert b"Annabel" in stored_bytes(store)

    is_down = False
    await erased(api, ann.player.id)
    assert sorted(visited) == sorted(table.id for table in tables)
    assert b"Annabel" not in stored_bytes(store)


async def test_a_join_that_races_a_deletion_leaves_no_name(api, start_worker, store):
    other, ann = await start_worker(), await new_player(api, "Annabel")
    tables = [await api.table(joining=0) for _ in range(12)]
    await other.join(tables.pop(), token=ann.token)
    joins = [outcome(other.join(table, token=ann.token)) for table in tables]
    await asyncio.gather(*joins[:6], player_call(api, "DeletePlayer", ann.token), *joins[6:])
    await erased(api, ann.player.id)
    assert b"Annabel" not in stored_bytes(store)
