"""What a rated table asks for, and how leaving one counts."""

import asyncio
from contextlib import suppress
from statistics import mode

import pytest
from grpc.aio import AioRpcError
from pydantic import ValidationError

from facedown.audit.checks import Audit
from facedown.club.results.endings import Ending
from facedown.club.results.entries import Finisher
from facedown.club.tables import open_club_table
from facedown.settings import Settings
from facedown.table.events import Joined
from facedown.table.new_events import NewEvent
from facedown.v1.table_service_pb2 import CreateTableRequest
from facedown.wire.moves import read_prompt
from tests.club.made_up import id_of, result
from tests.support.api import ADMIN_TOKEN, eventually, refused
from tests.support.club_calls import leaderboard, leave, rated_game, rated_table, results
from tests.support.player_calls import new_players, second_device
from tests.support.scribe import Scribe


def create(api, **fields):
    return api.call("CreateTable", **{"game": "cockroach", "seats": 3, "rated": True} | fields)


async def ended(api, table):
    async def is_over():
        return (await api.now(table)).over

    await eventually(is_over)
    return (await api.call("GetTable", table_id=table.id)).table


async def make_p1_lose(api, table, seat):
    """p1 and p2 offer each other their commonest rank, truthfully. p2 believes it, and p1 does not."""
    answered = set()
    async for response in api.as_seat("Watch", table, seat):
        if (prompt := response.update.prompt).id and prompt.id not in answered:
            answered.add(prompt.id)
            text = {"p1": "reject", "p2": "accept"}[seat]
            if prompt.choices[0].verb == "offer":
                slots = {slot.name: slot for slot in read_prompt(prompt, seat).choices[0].slots}
                rank = mode(slots["card"].options)
                text = f"offer {'p2' if seat == 'p1' else 'p1'} {rank} as {rank}"
            await api.as_seat("Act", table, seat, prompt_id=prompt.id, text=text)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"bots": 1}, "no bots"),
        ({"stand_in": True}, "no bots"),
        ({"options": {"cockroach": {"losing_count": 2}}}, "default options"),
        ({"turn_seconds": 0}, "5 to 300 seconds"),
        ({"turn_seconds": 301}, "5 to 300 seconds"),
        ({"window_seconds": 4}, "5 to 300 seconds"),
    ],
    ids=str,
)
async def test_a_rated_table_has_no_bots_own_options_or_odd_clocks(api, fields, words):
    with refused("INVALID_ARGUMENT", "BAD_OPTIONS", words):
        await create(api, **fields)


async def test_every_preset_and_the_default_clocks_can_be_rated_within_any_bounds(start_worker):
    api = await start_worker(rated_min_seconds=20, rated_max_seconds=30)
    for game in (await api.call("DescribeGames")).games:
        asked = [{}, *({"preset": each.name} for each in game.presets)]
        for fields in asked + [{"options": each.options} for each in game.presets]:
            table = (await create(api, game=game.name, seats=4, **fields)).table
            assert (table.rated, table.strict_deal, table.turn_seconds, table.window_seconds) == (
                1,
                1,
                30,
                20,
            )
    with pytest.raises(ValidationError, match="less than FACEDOWN_RATED_MIN_SECONDS"):
        Settings(rated_min_seconds=301)


async def test_a_host_may_keep_rated_tables_for_the_club_to_make(start_worker):
    api = await start_worker(create_rated=False)
    assert not (await api.call("DescribeGames")).rated_tables.can_create
    with refused("PERMISSION_DENIED", "NOT_ALLOWED", "only matchmaking and tournaments"):
        await create(api)
    ids = [each.player.id for each in await new_players(api)]
    wanted = CreateTableRequest(game="cockroach", seats=3, rated=True)
    made, again = [await open_club_table(api.worker.host, "a match", wanted, ids) for _ in range(2)]
    assert made.created.rated and made.created == again.created


async def test_every_seat_has_a_different_player(api):
    ann, *_ = await new_players(api)
    table = await api.table(joining=0, turn_seconds=None, rated=True)
    await api.join(table, token=ann.token)
    assert (await api.join(table, token=await second_device(api, ann.token))).rejoined
    with refused("PERMISSION_DENIED", "NOT_ALLOWED", "player's token"):
        await api.join(table)
    with refused("PERMISSION_DENIED", "NOT_ALLOWED", "no bots"):
        await api.call("FillWithBots", table.owner, table_id=table.id)
    await api.call("CloseTable", table.owner, table_id=table.id)


async def test_only_the_admin_closes_a_rated_game_which_then_has_no_result(api, jobs):
    table = await rated_table(api, *await new_players(api))
    with refused("PERMISSION_DENIED", "NOT_ALLOWED", "cannot close"):
        await api.call("CloseTable", table.owner, table_id=table.id)
    await api.call("CloseTable", ADMIN_TOKEN, table_id=table.id)
    await jobs()
    assert await results(api) == []


async def test_a_rematch_is_unrated(api):
    table = await rated_game(api, *await new_players(api))
    assert not (await api.as_seat("Rematch", table, "p1")).table.rated


async def test_whoever_is_gone_at_the_end_is_last_and_coming_back_in_between_gains_nothing(
    start_worker, jobs
):
    api = await start_worker(away_millis=1)
    players = await new_players(api)
    table = await rated_table(api, *players)
    for method in "LeaveTable", "ReturnToTable", "LeaveTable":
        await api.as_seat(method, table, "p3")
    await asyncio.gather(*(make_p1_lose(api, table, seat) for seat in ("p1", "p2")))
    await jobs()
    [found] = await results(api)
    assert [each.place for each in found.outcome.places] == [3, 1, 1]
    assert [(each.place, each.gone) for each in found.seats] == [(2, False), (1, False), (3, True)]
    ratings = {each.player.name: (each.rating, each.games) for each in await leaderboard(api)}
    assert list(ratings) == ["Boris", "Annabel", "Cyril"] and ratings["Cyril"] < (1000, 1)


async def test_if_all_go_each_counts_from_its_last_leaving_and_rejoining_adds_no_game(api, jobs):
    ann, *_ = players = await new_players(api)
    table = await rated_table(api, *players)
    await leave(api, table, "p1", "p2")
    await api.join(table, token=ann.token)  # which gives the seat back, but is no return
    await api.as_seat("ReturnToTable", table, "p2")
    await leave(api, table, "p3", "p2")
    await api.join(table, token=ann.token)
    await jobs()
    entries = await leaderboard(api)
    assert [(each.player.name, each.games) for each in entries] == [
        ("Boris", 1),
        ("Cyril", 1),
        ("Annabel", 1),
    ]


@pytest.mark.parametrize(
    ("places", "gone", "standing"),
    [
        ([1, 2, 3], [0, 0, 0], [1, 2, 3]),
        ([1, 2, 3], [9, 0, 0], [3, 1, 2]),
        ([1, 1, 3, 4], [7, 9, 0, 0], [3, 3, 1, 2]),
        ([1, 1, 3], [7, 9, 8], [3, 1, 2]),
    ],
)
def test_the_places_that_count(places, gone, standing):
    seats = [Finisher(seat="p1", place=place, gone=seq) for place, seq in zip(places, gone, strict=True)]
    assert result(0, {}).model_copy(update={"seats": seats}).standing() == standing


async def test_a_no_show_is_no_game(start_worker, jobs):
    api = await start_worker(fill_seconds=1, reveal_seconds=1)
    players = await new_players(api)

    reserved = {"reserved_for": [each.player.id for each in players], "reserved_seconds": 1}
    unfilled = await api.table(joining=0, turn_seconds=None, rated=True, **reserved)
    unrevealed = await api.table(
        joining=0, turn_seconds=None, rated=True, **reserved | {"reserved_seconds": 60}
    )
    for each in players[:2]:
        with suppress(AioRpcError):  # on a slow machine, it has closed already
            await api.join(unfilled, token=each.token)
    for each in players:
        await api.join(unrevealed, token=each.token, entropy_hash=bytes(32), allow_missing_reveal=True)
    assert [(await ended(api, each)).close_reason for each in (unfilled, unrevealed)] == [
        "unfilled",
        "unrevealed",
    ]
    await jobs()
    assert await results(api) == await leaderboard(api) == []


@pytest.mark.parametrize("moves", [0, 1])
def test_a_game_that_the_clocks_played_alone_is_unrated(moves):
    scribe = Scribe("cockroach", joining=False, rated=True, strict_deal=True)
    for seat in scribe.table.seating.seats:
        joined = Joined(name="", token_hash="0" * 64, player_id=id_of(seat), text_hash="0" * 64)
        scribe.write(NewEvent("player", joined, seat))
    for _ in range(moves):
        scribe.move()
    while not scribe.table.over:
        scribe.time_out()
    audit, ending = Audit(scribe.table.id), Ending()
    for change in audit.walk(scribe.entries):
        ending.note(audit.table, change)
    assert ending.result(audit.table, 0).rated == bool(moves)
