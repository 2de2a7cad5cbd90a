"""Seats that belong to players, seats that are kept for them, and rematches."""

import asyncio
from hashlib import sha256

import pytest

from facedown.v1 import table_pb2 as pb
from facedown.worker import rematch_calls, rematches
from tests.support.api import eventually, outcome, refused
from tests.support.audit_calls import call, export
from tests.support.player_calls import new_player, new_players, second_device, table_of
from tests.support.scribe import verdict_of


def not_allowed(words=""):
    return refused("PERMISSION_DENIED", "NOT_ALLOWED", words)


def kept():
    return refused("FAILED_PRECONDITION", "TABLE_FULL", "kept for other players")


def close(api, table_id, owner):
    return api.call("CloseTable", owner, table_id=table_id)


async def test_a_second_device_gets_the_same_seat_and_token_in_any_state(api, start_worker):
    ann, other = await new_player(api), await start_worker()
    phone = await second_device(api, ann.token)
    table = await api.table(joining=0)
    first = await api.join(table, token=ann.token)
    assert not first.rejoined and first.table.players[0].player_id == ann.player.id

    for step in ("open", "playing", "closed"):
        await (close(api, table.id, table.owner) if step == "closed" else api.join(table))
        again = await other.join(table, token=phone, name="Eve", entropy_hash=sha256().digest())
        assert (again.rejoined, again.seat, again.token) == (True, "p1", first.token)
        assert again.table.players[0] == first.table.players[0]


async def test_two_devices_that_join_at_once_get_one_seat(api, start_worker):
    ann, other = await new_player(api), await start_worker()
    table = await api.table(joining=0)
    joins = await asyncio.gather(*(each.join(table, token=ann.token) for each in (api, other) * 2))
    assert sorted((each.seat, each.rejoined) for each in joins) == [("p1", False)] + [("p1", True)] * 3


async def test_the_owner_can_neither_take_nor_see_a_player_s_seat(api):
    players = await new_players(api)
    table = await table_of(api, *players)
    for token in (table.owner, players[0].token):
        with not_allowed("cannot be reissued"):
            await api.call("ReissueToken", token, table_id=table.id, seat="p2")
    assert (await api.call("GetTable", players[0].token, table_id=table.id)).seat == "p1"
    assert not (await api.call("GetTable", table.owner, table_id=table.id)).update.view.cockroach.hand


async def test_only_the_player_who_made_a_table_owns_it(api):
    ann, boris, _ = await new_players(api)
    table = await table_of(api, ann, boris)
    with not_allowed():
        await api.call("FillWithBots", boris.token, table_id=table.id)
    await api.call("FillWithBots", await second_device(api, ann.token), table_id=table.id)


async def test_a_robbed_token_disputes_and_exports_once_the_table_has_ended(api):
    table = await api.table()
    robbed = table.tokens["p1"]
    table.tokens["p1"] = (await api.call("ReissueToken", table.owner, table_id=table.id, seat="p1")).token
    await api.act(table, "p1")
    for asking in (
        api.call("GetTable", robbed, table_id=table.id),
        call(api, "FileDispute", robbed, table_id=table.id, hand=1),
    ):
        with refused("UNAUTHENTICATED", "WRONG_TOKEN"):
            await asking

    await close(api, table.id, table.owner)

    remarks = verdict_of(await export(api, table, robbed)).remarks
    assert ("reissued", ["p1"]) in [(remark.kind, remark.seats) for remark in remarks]
    assert (await call(api, "FileDispute", robbed, table_id=table.id, hand=1)).dispute.id


async def test_a_player_who_is_removed_stays_out_but_one_who_left_may_come_back(api):
    ann, boris, _ = await new_players(api)
    table = await table_of(api, ann, boris)
    await api.as_seat("LeaveTable", table, "p2")
    assert not (await api.join(table, token=boris.token)).rejoined

    await api.call("RemovePlayer", ann.token, table_id=table.id, seat="p2")

    with not_allowed("removed from this table"):
        await api.join(table, token=await second_device(api, boris.token))
    await api.join(await api.table(joining=0), token=boris.token)


async def test_kept_seats_go_to_their_players_and_the_rest_to_anyone(api):
    ann, boris, cyril = await new_players(api)
    table = await api.table(joining=1, reserved_for=[ann.player.id, boris.player.id])
    for token in ("", cyril.token):
        with kept():
            await api.join(table, token=token)
    assert (await api.join(table, token=boris.token)).table.reserved_for == [ann.player.id]
    assert (await api.join(table, token=ann.token)).table.state == pb.TABLE_STATE_PLAYING


async def test_a_seat_is_kept_only_for_the_stated_time(api):
    ann = await new_player(api)
    table = await api.table(joining=2, reserved_for=[ann.player.id], reserved_seconds=1)
    until = (await api.now(table)).table.reserved_until.ToMilliseconds()

    async def is_seated():
        return await outcome(api.join(table)) != "TABLE_FULL"

    await eventually(is_seated)
    assert (await api.now(table)).time.ToMilliseconds() >= until


async def test_seats_are_kept_only_for_real_players_and_where_there_is_room(api):
    ids = [each.player.id for each in await new_players(api)]
    for fields in (
        {"reserved_for": ids[:1] * 2},
        {"reserved_for": ids, "bots": 1},
        {"reserved_for": ids, "reserved_seconds": 10**6},
    ):
        assert await outcome(api.table(joining=0, **fields)) == "BAD_OPTIONS"
    for unknown in ("a" * 24, "nobody"):
        assert await outcome(api.table(joining=0, reserved_for=[unknown])) == "UNKNOWN_PLAYER"


@pytest.fixture
async def ended(api, monkeypatch):
    """Two players and an anonymous p3 at a table that has been closed."""
    monkeypatch.setattr(rematch_calls, "POLL", 0.05)
    players = await new_players(api)
    table = await table_of(api, *players[:2])
    await api.join(table)
    await close(api, table.id, table.owner)
    return table, players


async def test_a_rematch_is_told_to_the_others_and_keeps_the_players_seats(api, ended, start_worker):
    table, (ann, boris, stranger) = ended
    told = aiter((await start_worker()).as_seat("WatchRematch", table, "p2"))

    rematch = (await api.as_seat("Rematch", table, "p3")).table

    assert (await anext(told)).table.id == rematch.id
    assert (await api.as_seat("GetTable", table, "p1")).rematch_table_id == rematch.id
    assert not (await api.as_seat("GetTable", table, None)).rematch_table_id
    await api.call("JoinTable", table_id=rematch.id)
    with kept():
        await api.call("JoinTable", stranger.token, table_id=rematch.id)
    for player in (boris, ann):
        await api.call("JoinTable", player.token, table_id=rematch.id)
    assert [response.table.state async for response in told if response.HasField("table")][
        -1
    ] == pb.TABLE_STATE_PLAYING


async def test_a_rematch_that_was_closed_is_followed_by_another(api, ended, monkeypatch):
    monkeypatch.setattr(rematches, "MOST_REMATCHES", 2)
    table, (ann, *_) = ended
    first = (await api.as_seat("Rematch", table, "p2")).table
    await close(api, first.id, ann.token)

    second = (await api.as_seat("Rematch", table, "p2")).table

    assert second.id != first.id and (await api.call("JoinTable", ann.token, table_id=second.id)).seat == "p1"
    await close(api, second.id, ann.token)
    with refused("RESOURCE_EXHAUSTED", "LIMIT_REACHED"):
        await api.as_seat("Rematch", table, "p2")
