"""Deadlines, absence and tables that close by themselves."""

import asyncio
import hashlib
from itertools import pairwise

from facedown.store.names import index_key, shard_of
from facedown.v1 import table_pb2 as pb
from facedown.v1.prompt_pb2 import PROMPT_KIND_TURN
from facedown.wire.games import read_view
from tests.support.api import Api, eventually, kinds, refused


async def until(api, table, kind, times=1):
    """The history once it has this happening. It polls, so that no stream is open meanwhile."""

    async def seen():
        history = await api.history(table)
        return history if kinds(history).count(kind) >= times else None

    return await eventually(seen)


def millis(timestamp):
    return timestamp.ToMilliseconds()


async def test_the_default_clock_is_sixty_seconds_and_zero_is_none(api):
    timed = await api.now(await api.table(turn_seconds=None), "p1")
    untimed = await api.now(await api.table(turn_seconds=0), "p1")
    assert millis(timed.prompt.deadline) - millis(timed.time) == 60_000
    assert timed.waiting[0].deadline == timed.prompt.deadline
    assert not untimed.prompt.HasField("deadline")


async def test_windows_have_their_own_shorter_clock(api):
    for asked, expected in ((None, 15_000), (4, 4000)):
        update = await api.now(await api.table("cosmic", 2, turn_seconds=60, window_seconds=asked), "p1")
        assert millis(update.prompt.deadline) - millis(update.time) == expected


async def test_a_clock_plays_the_default_move_with_no_client_connected(api):
    table = await api.table(turn_seconds=1)
    await until(api, table, "timed-out")

    history = await api.history(table, "p1")
    late = next(update for update in history if "timed-out" in kinds([update]))
    asked = history[late.seq - 2].prompt
    _, target, card, _, claim = asked.default_move.split()
    view = read_view(late.view)
    assert (view["chain"], view["card"]) == ([{"seat": "p1", "target": target, "claim": claim}], card)
    assert millis(late.time) >= millis(asked.deadline)


async def test_a_pass_or_a_chat_line_leaves_other_seats_prompts_and_deadlines_alone(api):
    table = await api.table("cosmic", 3, turn_seconds=600, window_seconds=600)
    before = (await api.now(table, "p2")).prompt

    await api.act(table, "p1", "pass")
    await api.as_seat("Chat", table, "p3", text="hurry up")

    assert (await api.now(table, "p2")).prompt == before
    await api.as_seat("Act", table, "p2", prompt_id=before.id, text="pass")


async def test_a_seat_that_leaves_no_longer_holds_up_the_table_and_can_come_back(start_worker):
    api = await start_worker(away_millis=20)
    table = await api.table(turn_seconds=0)
    for _ in range(2):
        await api.as_seat("LeaveTable", table, "p1")

    await until(api, table, "offered")
    assert (await api.now(table)).table.players[0].presence == pb.PRESENCE_LEFT
    await api.as_seat("ReturnToTable", table, "p1")

    assert (await api.now(table)).table.players[0].presence == pb.PRESENCE_HERE
    assert kinds(await api.history(table)).count("left") == 1
    while (waiting := (await api.now(table)).waiting[0]).seat != "p1":
        await api.act(table, waiting.seat)
    assert not waiting.HasField("deadline")


async def test_a_seat_that_keeps_timing_out_is_away_until_it_moves(start_worker):
    api = await start_worker(away_millis=900)
    table = await api.table(
        "cosmic", 2, bots=1, turn_seconds=1, options={"cosmic": {"hands": 100, "chips": 10**5}}
    )

    history = await until(api, table, "away")

    away = next(update for update in history if "away" in kinds([update]))
    own = (await api.history(table, "p1"))[: away.seq]
    lapsed = [asked.prompt.kind for asked, then in pairwise(own) if "timed-out" in kinds([then])]
    assert len(lapsed) == max(3, lapsed.index(PROMPT_KIND_TURN) + 1)
    assert away.table.players[0].presence == pb.PRESENCE_AWAY
    async for response in api.as_seat("Watch", table, "p1"):
        prompt = response.update.prompt
        if prompt.id and response.update.happenings:
            assert millis(prompt.deadline) - millis(response.update.time) <= 900
            move = api.as_seat("Act", table, "p1", prompt_id=prompt.id, text=prompt.default_move)
            if (await move.code()).name == "OK":
                break
    assert "returned" in kinds(await api.history(table))


async def test_leaving_and_returning_buys_no_time(start_worker):
    api = await start_worker(away_millis=60_000)
    table = await api.table(turn_seconds=600)
    before = (await api.now(table, "p1")).prompt

    await api.as_seat("LeaveTable", table, "p1")
    assert millis((await api.now(table, "p1")).prompt.deadline) < millis(before.deadline)
    await api.as_seat("ReturnToTable", table, "p1")

    assert (await api.now(table, "p1")).prompt == before


async def closed_for(api, table):
    last = (await until(api, table, "closed"))[-1]
    assert last.over and last.table.state == pb.TABLE_STATE_CLOSED and last.signature
    assert hashlib.sha256(last.table.secret).digest() == last.table.commitment
    return last.table.close_reason


async def test_a_table_that_everybody_has_left_is_closed(start_worker, store):
    api = await start_worker(away_millis=60_000)
    table = await api.table(bots=1)
    await api.as_seat("LeaveTable", table, "p1")
    assert not (await api.now(table)).over

    await api.as_seat("LeaveTable", table, "p2")

    assert await closed_for(api, table) == "deserted"
    assert store.zscore(index_key(shard_of(table.id), "deadlines"), table.id) is None
    with refused("FAILED_PRECONDITION", "TABLE_ENDED"):
        await api.as_seat("ReturnToTable", table, "p1")


async def test_a_table_that_nobody_fills_is_closed(start_worker):
    api = await start_worker(fill_seconds=1)
    assert await closed_for(api, await api.table(joining=0, listed=True)) == "unfilled"
    assert not (await api.call("ListTables")).tables


async def test_a_missing_reveal_closes_the_table_and_names_the_seat(start_worker):
    api = await start_worker(reveal_seconds=1)
    table = await api.table(joining=2)
    await api.join(table, entropy_hash=bytes(32))

    assert await closed_for(api, table) == "unrevealed"
    assert "(p3)" in (await api.history(table))[-1].happenings[-1].text


async def test_a_game_without_clocks_that_stands_still_is_closed(start_worker):
    api = await start_worker(idle_seconds=1)
    assert await closed_for(api, await api.table()) == "idle"


async def test_a_deadline_that_passed_in_an_outage_is_extended(processes, redis_url, start_worker, store):
    dying = await asyncio.to_thread(processes.worker, redis_url)
    async with Api(dying.address) as api:
        table = await api.table(turn_seconds=4)
        before = (await api.now(table, "p1")).prompt
    dying.kill()
    await asyncio.sleep(millis(before.deadline) / 1000 - store.time()[0])

    api = await start_worker()
    history = await until(api, table, "extended")

    extended = (await api.history(table, "p1"))[len(history) - 1]
    assert "timed-out" not in kinds(history)
    assert extended.prompt.id == before.id
    assert millis(extended.prompt.deadline) == millis(extended.time) + 4000
