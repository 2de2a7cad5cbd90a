"""The admin's bans and mutes, at tables and elsewhere."""

import asyncio

import pytest

from facedown.client import Refused
from facedown.players.directory import Directory
from facedown.players.upkeep import Upkeep
from facedown.v1 import table_pb2
from tests.support import audit_calls
from tests.support.api import ADMIN_TOKEN, eventually, kinds, next_update, outcome, refused
from tests.support.moderation_calls import impose, lift, moderate, report
from tests.support.player_calls import play_out, player_call, second_device, table_of, who
from tests.support.scribe import SHORT, verdict_of


async def read_to_the_end(stream):
    while True:
        await next_update(stream)


async def becomes(call, reason):
    async def is_so():
        return await outcome(call()) == reason

    await eventually(is_so)


async def test_no_token_or_code_that_a_banned_player_has_stored_still_works(
    api, start_worker, people, provider
):
    other, (ann, bo, cy) = await start_worker(**provider.settings), people
    ended, live = [await table_of(api, ann, bo, cy) for _ in range(2)]
    await play_out(api, ended)
    phone, prompt = await second_device(other, ann.token), (await api.now(live, "p1")).prompt
    link_code = (await player_call(api, "CreateLinkCode", ann.token)).link_code
    streams = [
        other.call("Watch", token, table_id=live.id) for token in (phone, live.tokens["p1"], live.owner)
    ]
    streams.append(other.call("Watch", phone, table_id=(await table_of(api, bo)).id))
    await asyncio.gather(*map(next_update, streams))
    await player_call(other, "SignIn", bo.token, jwt=provider.token())

    await impose(api, "ban", ann, "Three players for one person")

    ends = await asyncio.gather(*(outcome(read_to_the_end(each)) for each in streams))
    assert ends == ["BANNED", "WRONG_TOKEN", "WRONG_TOKEN", "BANNED"]
    for token in ann.token, phone:
        for call in (
            player_call(other, "GetPlayer", token),
            player_call(other, "CreateLinkCode", token),
            player_call(other, "ReplaceRecoveryCode", token),
            player_call(other, "SignOut", token, others=True),
            player_call(other, "DeletePlayer", token),
            moderate(other, "SetBlocked", token, player_id=bo.player.id, blocked=True),
            other.call("CreateTable", token, game="cockroach", seats=3),
            other.call("JoinTable", token, table_id=live.id),
            other.call("CloseTable", token, table_id=live.id),
        ):
            with refused("PERMISSION_DENIED", "BANNED", "for good: Three players for one person"):
                await call
    assert await outcome(report(other, ann, bo)) == "BANNED"
    assert await outcome(player_call(other, "SignIn", recovery_code=ann.recovery_code)) == "BANNED"
    assert await outcome(player_call(other, "SignIn", link_code=link_code)) == "WRONG_TOKEN"
    for call in (
        other.as_seat("Act", live, "p1", prompt_id=prompt.id, text=prompt.default_move),
        other.as_seat("Chat", live, "p1", text="Hello"),
        other.as_seat("ReturnToTable", live, "p1"),
        other.as_seat("GetHistory", live, "p1"),
        other.call("CloseTable", live.owner, table_id=live.id),
    ):
        assert await outcome(call) == "WRONG_TOKEN"
    for token in ended.tokens["p1"], ended.owner:
        for call in (
            other.call("GetTable", token, table_id=ended.id),
            other.call("GetHistory", token, table_id=ended.id),
            other.call("Rematch", token, table_id=ended.id),
            read_to_the_end(other.call("Watch", token, table_id=ended.id)),
            audit_calls.export(other, ended, token),
            audit_calls.call(other, "FileDispute", token, table_id=ended.id),
        ):
            assert await outcome(call) == "BANNED"
    rematch = (await other.as_seat("Rematch", ended, "p2")).table
    assert (list(rematch.reserved_for), rematch.owner_player_id) == ([bo.player.id, cy.player.id], "")

    await impose(api, "ban", bo)
    assert await outcome(player_call(other, "SignIn", jwt=provider.token())) == "BANNED"


@pytest.mark.parametrize("game", ["cockroach", "cosmic"])
async def test_a_bot_takes_the_seat_over_and_the_game_passes_its_audit(start_worker, people, game):
    api = await start_worker(away_millis=1)
    table = await api.table(game, joining=0, options={game: SHORT[game]})
    for each in people:
        await api.join(table, token=each.token)
    await api.act(table, (await api.now(table)).waiting[0].seat)
    await impose(api, "ban", people[1])
    updates, _ = await asyncio.gather(api.play_out(table, "p1"), api.play_out(table, "p3"))
    assert "banned" in kinds(updates) and "timed-out" not in kinds(updates)
    verdict = verdict_of(await audit_calls.export(api, table, ADMIN_TOKEN))
    remarks = {each.kind: list(each.seats) for each in verdict.remarks}
    assert (verdict.status, remarks["banned"], remarks["stood-in"]) == ("passed", ["p2"], ["p2"])


async def test_a_ban_frees_a_seat_before_the_game_and_closes_a_table_with_nobody_else(api, people):
    ann, bo, _ = people
    filling, alone = await table_of(api, bo, ann), await table_of(api, ann, bots=2)
    await impose(api, "ban", ann)
    tables = [(await api.as_seat("GetTable", each, None)).table for each in (filling, alone)]
    assert (tables[0].players[1].presence, tables[1].close_reason) == (table_pb2.PRESENCE_FREE, "deserted")


@pytest.mark.parametrize("ends", ["lifted", "over"])
async def test_after_a_ban_the_player_takes_its_seat_back_with_a_new_token(api, people, monkeypatch, ends):
    ann, table = people[0], await table_of(api, *people)
    old, act = table.tokens["p1"], (await impose(api, "ban", ann, seconds=3600)).act
    assert act.end_time.ToMilliseconds() - act.create_time.ToMilliseconds() == 3_600_000
    with refused(
        "PERMISSION_DENIED", "BANNED", f"until {act.end_time.ToDatetime():%Y-%m-%d %H:%M:%S} UTC: Rude"
    ):
        await api.join(table, token=ann.token)
    if ends == "lifted":
        await lift(api, "ban", ann)
    else:
        monkeypatch.setattr(Directory, "now", lambda *_: act.end_time.ToMilliseconds())
    assert await who(api, ann.token) == ann.player.id
    assert (await api.join(table, token=ann.token)).rejoined
    await api.as_seat("ReturnToTable", table, "p1")
    assert await outcome(api.call("GetTable", old, table_id=table.id)) == "WRONG_TOKEN"
    assert not (await moderate(api, "ListModerationActs", only_in_force=True)).acts
    await play_out(api, table)
    assert verdict_of(await audit_calls.export(api, table, ADMIN_TOKEN)).status == "passed"


async def test_a_ban_reaches_the_tables_even_if_its_call_does_not(api, people, monkeypatch):
    table = await table_of(api, *people)
    monkeypatch.setattr(Upkeep, "rotate_now", lambda *_: asyncio.sleep(0))
    await impose(api, "ban", people[0])
    await becomes(lambda: api.as_seat("GetTable", table, "p1"), "WRONG_TOKEN")


async def test_joins_that_race_a_ban_keep_no_seat(api, start_worker, people):
    other, ann = await start_worker(), people[0]
    tables = [await api.table(joining=0) for _ in range(10)]
    joins = [outcome(other.join(table, token=ann.token)) for table in tables]
    await joins.pop()
    await asyncio.gather(*joins[:5], impose(api, "ban", ann), *joins[5:])
    for table in filter(lambda table: table.tokens, tables):
        await becomes(lambda table=table: api.as_seat("GetTable", table, "p1"), "WRONG_TOKEN")


async def test_the_python_client_is_told_why_it_lost_its_seat(api, client, people):
    ann, table = people[0], await api.table(joining=2)
    seat = await client.join(table.id, player=ann.token)
    with pytest.raises(Refused, match="banned you for good: Rude"):
        async for update in seat.updates():
            if "started" in kinds([update]):
                await client.impose_sanction(ADMIN_TOKEN, ann.player.id, "ban", "Rude", seconds=None)


async def test_a_muted_player_plays_on_but_has_no_way_to_talk(api, start_worker, people):
    other, ann, table = await start_worker(chats_per_minute=10_000), people[0], await table_of(api, *people)
    await other.as_seat("Chat", table, "p1", text="Hello")
    await impose(api, "mute", ann, seconds=600)
    await becomes(lambda: other.as_seat("Chat", table, "p1", text="Hello"), "MUTED")
    for call in (
        other.call("Chat", ann.token, table_id=table.id, text="Hello"),
        player_call(other, "RenamePlayer", ann.token, name="You all stink"),
    ):
        with refused("PERMISSION_DENIED", "MUTED", "Rude"):
            await call
    joined = await other.join(await api.table(joining=0), token=ann.token, name="You all stink")
    assert joined.table.players[0].name == "Annabel"
    await other.act(table, "p1")
    await other.as_seat("Chat", table, "p2", text="Peace at last")
    await lift(api, "mute", ann)
    await other.as_seat("Chat", table, "p1", text="Sorry")
