"""Tournaments from sign-up to the standings, on real workers."""

import asyncio
import time

import pytest

from facedown.club.tournaments import director, feeds
from facedown.club.tournaments.check import fault_in_draws
from facedown.store.names import stream_key
from tests.support.api import ADMIN_TOKEN, refused
from tests.support.club_calls import club_call, leaderboard, leave, results, void
from tests.support.matches import Cup, found, search, sit, table_shown, waits

pytestmark = pytest.mark.usefixtures("quick_looks")


def kinds(standing):
    return [score.kind for score in standing.scores]


async def test_a_rated_tournament_is_played_on_two_workers_and_a_void_corrects_it(api, start_worker, jobs):
    await start_worker()
    cup = await Cup.opened(api, 4, title="Winter cup")
    before = (await cup.call("Get")).tournament
    assert (before.title, before.players, before.secret) == ("Winter cup", 4, b"")
    watching = asyncio.create_task(everything(cup.call("Watch", cup.people[0])))
    await cup.call("Start", cup.people[0])
    first = await cup.play_round(1, jobs)
    second = await cup.play_round(2, jobs)
    shown = await cup.ended()

    winners = {cup.at(table)[0].player.id for table in first.tables}
    assert winners in [set(table.player_ids) for table in second.tables]
    points = await cup.points()
    assert (points[0], sorted(points)) == (2, [0, 1, 1, 2])
    assert (shown.tournament.end_reason, shown.tournament.commitment) == ("completed", before.commitment)
    assert len(await results(api)) == len(await leaderboard(api, "cosmic")) == 4
    assert (await table_shown(api, first.tables[0].table_id)).tournament_id == cup.id
    last = (await watching)[-1]
    assert last.standings == shown.standings and last.own == shown.standings[0] and not last.table_id

    final = cup.tables[shown.standings[0].scores[1].table_id]
    for voided, expected in (True, 1), (False, 2):
        await void(api, final, voided)
        await jobs()
        assert await cup.points() == [expected, *points[1:]]
        assert fault_in_draws(await cup.call("Get")) == ""

    shown.rounds[0].tables[0].player_ids.reverse()
    assert "round 1" in fault_in_draws(shown)
    shown.tournament.secret = bytes(32)
    assert "commitment" in fault_in_draws(shown)


async def everything(stream):
    return [each async for each in stream if each.HasField("tournament")]


async def test_a_void_between_rounds_reaches_watchers_and_the_next_draw(api, jobs, monkeypatch):
    monkeypatch.setattr(feeds, "REFRESH", 0)
    cup = await Cup.started(api, 4)
    early, late = (await cup.round(1)).tables
    winner = cup.at(early)[0]
    watch = cup.call("Watch", winner)
    assert (await watch.read()).table_id == early.table_id
    await cup.play(early)
    await jobs()
    while (await watch.read()).own.points != 1:
        pass
    await void(api, cup.tables[early.table_id])
    await jobs()
    while kinds((await watch.read()).own) != ["void"]:
        pass
    await cup.play(late)
    await jobs()
    assert (await cup.round(2)).void_table_ids == [early.table_id]
    await void(api, cup.tables[early.table_id], voided=False)
    await jobs()
    await cup.call("Cancel", ADMIN_TOKEN)
    assert fault_in_draws(await cup.call("Get")) == ""


async def test_the_bye_goes_round(api, jobs):
    cup = await Cup.started(api, 3, rounds=3)
    byes = [(await cup.play_round(number, jobs)).bye_ids[0] for number in (1, 2, 3)]
    assert sorted(byes) == sorted(each.player.id for each in cup.people)
    assert await cup.points() == [3, 2, 1]


async def test_no_round_is_drawn_once_everyone_has_withdrawn(api, jobs):
    cup = await Cup.started(api, 2, rounds=5)
    [table] = (await cup.round(1)).tables
    for each in cup.people:
        await cup.call("Leave", each)
    await cup.play(table)
    await jobs()
    shown = await cup.ended()
    assert (shown.tournament.end_reason, len(shown.rounds)) == ("too-few-players", 1)
    with refused("FAILED_PRECONDITION", "WRONG_STATE", "no round left"):
        await cup.call("Join", cup.people[0])


async def test_leaving_and_rejoining_gains_no_points_and_undoes_no_loss(api, jobs):
    cup = await Cup.opened(api, 4, rounds=3)
    *_, hopper = cup.people
    await cup.call("Start", ADMIN_TOKEN)
    first = await cup.round(1)
    for verb in "Leave", "Join", "Leave", "Join", "Leave":
        await cup.call(verb, hopper)
    assert (await cup.round(1)) == first
    await cup.play_round(1, jobs)
    await cup.round(2)
    await cup.call("Join", hopper)
    assert (await cup.call("Get", hopper)).table_id == ""
    await cup.play_round(2, jobs)
    await cup.play_round(3, jobs)
    standing = (await cup.standings())[-1]
    assert (kinds(standing), standing.points) == (["played", "out", "played"], 0)
    assert fault_in_draws(await cup.ended()) == ""


async def test_those_who_came_get_another_table_or_a_walkover_and_no_show_is_rated(api, jobs):
    cup = await Cup.started(api, 6, seats=3, show_up_seconds=2)
    one, other = (await cup.round(1)).tables
    (*two, absent), (alone, *_) = cup.at(one), cup.at(other)
    await sit(api, one.table_id, *two)
    await sit(api, other.table_id, alone)
    shown = await cup.until(
        lambda shown: [at.stage for at in shown.rounds[0].tables] == ["missed", "missed", "open"]
    )
    await cup.play(again := shown.rounds[0].tables[-1])
    assert (cup.at(again), again.replaces) == (two, one.table_id)
    await jobs()
    [table] = (await cup.round(2)).tables
    assert set(table.player_ids) == {each.player.id for each in (*two, alone)}
    standings = dict(zip((each.player.id for each in cup.people), await cup.standings(), strict=True))
    assert [standings[each.player.id].points for each in (*two, absent, alone)] == [1, 0, 0, 1]
    assert (standings[absent.player.id].withdrawn, kinds(standings[alone.player.id])[0]) == (
        "absent",
        "walkover",
    )
    assert len(await results(api)) == 1
    await cup.call("Cancel", ADMIN_TOKEN)
    assert fault_in_draws(await cup.call("Get")) == ""


async def test_a_table_that_ends_without_a_result_holds_no_round_up(api, jobs, store):
    cup = await Cup.started(api, 6, rounds=1, rated=False)
    deserted, closed, tampered = (await cup.round(1)).tables
    await cup.play(deserted)
    await api.call("CloseTable", ADMIN_TOKEN, table_id=closed.table_id)
    await cup.play(tampered)
    store.xdel(stream_key(tampered.table_id, "log"), "2-0")
    await jobs()
    assert [kinds(each) for each in (await cup.ended()).standings] == [["abandoned"]] * 6


async def test_it_starts_at_its_time_or_ends_for_want_of_players(api):
    async def with_players(count):
        return await Cup.opened(api, count, start_time={"seconds": int(time.time()) + 2})

    full, empty = await with_players(2), await with_players(1)
    assert len((await full.round(1)).tables) == 1
    assert (await empty.ended()).tournament.end_reason == "too-few-players"


async def test_a_cancelled_tournament_still_scores_the_games_that_had_begun(api, jobs):
    cup = await Cup.started(api, 2)
    [table] = (await cup.round(1)).tables
    await cup.call("Cancel", cup.people[0])
    await cup.play(table)
    await jobs()
    assert len((await cup.ended()).rounds) == 1 and await cup.points() == [1, 0]


async def test_a_tournament_and_a_queue_never_seat_the_same_player_at_once(api):
    cup = await Cup.opened(api, 4)
    waiting, playing, *_ = cup.people
    in_queue = await waits(search(api, waiting.token, seats=3), 1)
    await found(search(api, playing.token, bots_after_seconds=1))
    await cup.call("Start", ADMIN_TOKEN)
    drawn = await cup.round(1)
    assert playing.player.id not in [*drawn.tables[0].player_ids, *drawn.bye_ids]
    for stream in in_queue, search(api, waiting.token):
        with refused("FAILED_PRECONDITION", "WRONG_STATE", "in a tournament"):
            await found(stream)
    [resting] = (each for each in cup.people if each.player.id in drawn.bye_ids)
    await cup.call("Leave", resting)
    await waits(search(api, resting.token, seats=4), 1)


async def test_a_second_tournament_waits_for_the_players_of_the_first(api, jobs):
    first = await Cup.started(api, 2, rounds=1)
    [table] = (await first.round(1)).tables
    made = await club_call(api, "CreateTournament", ADMIN_TOKEN, game="cosmic", seats=2, rounds=1)
    second = Cup(api, made.tournament.id, first.people)
    for each in second.people:
        await second.call("Join", each)
    await second.call("Start", ADMIN_TOKEN)
    seated = await sit(api, table.table_id, *first.people)
    await asyncio.sleep(5 * director.POLL)
    assert not (await second.call("Get")).rounds
    await leave(api, seated, "p2", "p1")
    assert len((await second.round(1)).tables) == 1


async def test_a_table_that_a_failover_lost_is_made_again(api, store):
    cup = await Cup.started(api, 2)
    [table] = (await cup.round(1)).tables
    for key in store.scan_iter(f"*{table.table_id}"):
        store.delete(key)
    for key in store.scan_iter("*:live"):
        store.zrem(key, table.table_id)
    await cup.until(lambda _: store.exists(stream_key(table.table_id, "log")))
    await cup.play(table)


async def test_any_game_has_tournaments(liars_dice, start_worker, jobs):
    api = await start_worker()
    cup = await Cup.started(api, 5, game="liars-dice", seats=3, rounds=1)
    assert [len(table.player_ids) for table in (await cup.play_round(1, jobs)).tables] == [3, 2]
    assert sorted(await cup.points()) == [0, 0, 0.5, 1, 1]
