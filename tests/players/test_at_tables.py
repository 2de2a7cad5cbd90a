"""What a player's own calls do at its tables."""

import asyncio

from facedown.players import directory
from facedown.players.upkeep import Upkeep
from facedown.v1 import table_pb2
from tests.support.api import eventually, new_id, next_update, outcome, refused
from tests.support.player_calls import new_player, new_players, play_out, player_call, second_device, table_of
from tests.web.hosts import Host


async def seats(api, token):
    return [(each.table_id, each.seat) for each in (await player_call(api, "ListSeats", token)).seats]


async def read_to_the_end(stream):
    while True:
        await next_update(stream)


async def test_the_seats_are_those_that_it_holds_at_live_tables(api):
    ann, bo, cy = await new_players(api)
    await play_out(api, await table_of(api, ann, bo, cy))
    playing, left, filling = (
        await table_of(api, bo, ann, cy),
        await table_of(api, ann),
        await table_of(api, ann),
    )
    await api.as_seat("LeaveTable", left, "p1")
    unseated = await api.table(joining=1, token=ann.token)
    listed = await player_call(api, "ListSeats", await second_device(api, ann.token))
    assert listed.owned_table_ids == [unseated.id, left.id]
    assert [(each.table_id, each.seat, each.game, each.state) for each in listed.seats] == [
        (filling.id, "p1", "cockroach", table_pb2.TABLE_STATE_OPEN),
        (playing.id, "p2", "cockroach", table_pb2.TABLE_STATE_PLAYING),
    ]


async def test_only_live_tables_count_towards_the_limit(start_worker, monkeypatch):
    api = await start_worker(tables_per_player=2)
    ann, third = await new_player(api), await api.table(joining=0)
    first, second = await table_of(api, ann), await table_of(api, ann)
    with refused("RESOURCE_EXHAUSTED", "LIMIT_REACHED"):
        await api.join(third, token=ann.token)
    assert (await api.join(second, token=ann.token)).rejoined
    await api.call("CloseTable", ann.token, table_id=first.id)
    await api.join(third, token=ann.token)
    assert await seats(api, ann.token) == [(third.id, "p1"), (second.id, "p1")]

    monkeypatch.setattr(directory, "MOST_EVENTS", 4)
    with refused("RESOURCE_EXHAUSTED", "LIMIT_REACHED", "history is full"):
        await player_call(api, "CreateLinkCode", ann.token)
    await player_call(api, "SignOut", ann.token, others=True)


async def test_signing_others_out_ends_their_tokens_and_streams_on_every_worker(api, start_worker):
    other, (ann, bo, cy) = await start_worker(), await new_players(api)
    table, phone = await table_of(api, ann, bo, cy), await second_device(other, ann.token)
    old = [phone, table.tokens["p1"], table.owner]
    streams = [other.call("Watch", token, table_id=table.id) for token in old[:2]]
    await asyncio.gather(*map(next_update, streams))

    await player_call(api, "SignOut", ann.token, others=True)
    assert await asyncio.gather(*(outcome(read_to_the_end(each)) for each in streams)) == ["WRONG_TOKEN"] * 2

    async def all_have_ended():
        calls = [other.call("GetTable", token, table_id=table.id) for token in old]
        calls += other.call("JoinTable", phone, table_id=table.id), other.call("CreateTable", phone)
        return [await outcome(call) for call in calls] == ["WRONG_TOKEN"] * 5

    await eventually(all_have_ended)
    again = await other.join(table, token=ann.token)
    assert again.rejoined and again.token not in old
    await play_out(other, table)


async def test_signing_out_ends_this_devices_stream_and_leaves_the_seat(api, start_worker):
    other, (ann, bo, cy) = await start_worker(), await new_players(api)
    table = await table_of(api, ann, bo, cy)
    await next_update(stream := other.call("Watch", ann.token, table_id=table.id))
    await player_call(api, "SignOut", ann.token)
    assert await outcome(read_to_the_end(stream)) == "WRONG_TOKEN"
    assert (await other.as_seat("GetTable", table, "p1")).seat == "p1"


async def test_any_worker_replaces_the_tokens_if_the_call_did_not(api, start_worker, monkeypatch):
    async def dies(*_):
        pass

    ann = await new_player(api)
    table = await table_of(api, ann)
    other = await start_worker()
    await asyncio.sleep(0)  # its queue now has the real method
    monkeypatch.setattr(Upkeep, "rotate", dies)
    await player_call(other, "SignOut", ann.token, others=True, request_id=new_id())

    async def has_ended():
        return await outcome(api.as_seat("GetTable", table, "p1")) == "WRONG_TOKEN"

    await eventually(has_ended)


async def test_a_browser_signs_in_and_sits_over_connect(start_worker):
    def visit(host):
        ann = host.call("PlayerService/CreatePlayer", name="Ann")
        code = host.call("PlayerService/CreateLinkCode", ann["token"])["linkCode"]
        phone = host.call("PlayerService/SignIn", link_code=code, request_id=new_id())["token"]
        table = host.table("cockroach", 3)
        host.call("JoinTable", phone, table_id=table.id)
        assert host.call("PlayerService/ListSeats", ann["token"])["seats"][0]["tableId"] == table.id
        host.call("PlayerService/SignOut", ann["token"], others=True)
        assert host.post("PlayerService/GetPlayer", phone).status == 401

    api = await start_worker(http_port=0)
    await asyncio.to_thread(visit, Host(api.worker.http_port))
