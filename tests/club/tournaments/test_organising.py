"""Making, listing and entering tournaments, and who may."""

import asyncio
import time

import pytest
from structlog.testing import capture_logs

from facedown.club.tournaments import calls
from facedown.club.tournaments.director import Director
from facedown.host.sections import all_sections
from facedown.store.backup import rebuild_all
from facedown.store.names import stream_key
from facedown.v1 import club_service_pb2 as pb
from facedown.v1.club_service_pb2_grpc import ClubServiceStub
from tests.support.api import ADMIN_TOKEN, bearer, new_id, refused
from tests.support.club_calls import club_call
from tests.support.matches import Cup, players

pytestmark = pytest.mark.usefixtures("quick_looks")


def create(api, token, **fields):
    return club_call(
        api, "CreateTournament", token, **{"game": "cockroach", "seats": 4, "rounds": 3} | fields
    )


async def listed(api, token="", **fields):
    """Every page."""
    pages = [await club_call(api, "ListTournaments", token, page_size=1, **fields)]
    while more := pages[-1].next_page_token:
        pages.append(await club_call(api, "ListTournaments", token, page_size=1, page_token=more, **fields))
    return [each.id for page in pages for each in page.tournaments]


async def test_what_cannot_be_played_is_refused_at_once(api):
    [ann] = await players(api, 1)
    for fields, words in (
        ({"game": "chess"}, "chess"),
        ({"seats": 2}, "3 to 12 seats"),
        ({"rounds": 0}, "1 to 20 rounds"),
        ({"rounds": 21}, "1 to 20 rounds"),
        ({"preset": "wild"}, "no preset"),
        ({"rated": True, "options": {"cockroach": {"losing_count": 2}}}, "rated table"),
        ({"rated": True, "turn_seconds": 1}, "rated table"),
        ({"pause_seconds": 86_401}, "at most"),
        ({"start_time": {"seconds": int(time.time()) - 60}}, "in the future"),
        ({"start_time": {"seconds": 2**62}}, "90 days"),
    ):
        with refused("INVALID_ARGUMENT", "BAD_OPTIONS", words):
            await create(api, ann.token, **fields)
    for title in "x" * 81, "two\nlines":
        with refused("INVALID_ARGUMENT", "BAD_REQUEST", "title"):
            await create(api, ann.token, title=title)
    with refused("UNAUTHENTICATED", "MISSING_TOKEN"):
        await create(api, "")
    for unknown in "", "a" * 24, "{x}":
        for verb in "Get", "Join", "Start":
            with refused("NOT_FOUND", "UNKNOWN_TOURNAMENT"):
                await Cup(api, unknown, []).call(verb, ann)
    assert await listed(api, ann.token, mine=True) == []


async def test_a_retry_makes_no_second_tournament_and_undoes_no_later_call(api):
    [ann], request_id = await players(api, 1), new_id()
    made = await create(api, ann.token, request_id=request_id)
    assert await create(api, ann.token, request_id=request_id) == made
    assert (made.tournament.fewest_seats, made.tournament.organiser.name) == (3, "Player 0")
    cup = Cup(api, made.tournament.id, [ann])
    await cup.call("Join", ann, request_id="first")
    assert (await cup.call("Join", ann)).tournament.players == 1
    await cup.call("Leave", ann)
    assert (await cup.call("Join", ann, request_id="first")).tournament.players == 0


async def test_only_the_organiser_and_the_admin_direct_it(api):
    cup = await Cup.opened(api, 3, game="cockroach", seats=3)
    ann, bob, cy = cup.people
    for verb, fields in ("Start", {}), ("Cancel", {}), ("Leave", {"player_id": cy.player.id}):
        with refused("PERMISSION_DENIED", "NOT_ALLOWED", "organiser"):
            await cup.call(verb, bob, **fields)
        with refused("UNAUTHENTICATED", "MISSING_TOKEN"):
            await cup.call(verb, **fields)
    await cup.call("Leave", ann, player_id=cy.player.id)
    await cup.call("Leave", cy)
    with refused("PERMISSION_DENIED", "NOT_ALLOWED", "does not admit"):
        await cup.call("Join", cy)
    with refused("FAILED_PRECONDITION", "WRONG_STATE", "takes 3 players"):
        await cup.call("Start", ann)
    assert (await cup.call("Cancel", ADMIN_TOKEN)).tournament.end_reason == "cancelled"
    with refused("FAILED_PRECONDITION", "WRONG_STATE", "has ended"):
        await cup.call("Start", ann)


async def test_a_host_can_keep_tournaments_to_its_admin(start_worker):
    api = await start_worker(create_needs_admin=True)
    [ann] = await players(api, 1)
    with refused("PERMISSION_DENIED", "NOT_ALLOWED", "admin"):
        await create(api, ann.token)
    assert not (await create(api, ADMIN_TOKEN)).tournament.HasField("organiser")


async def test_a_full_tournament_takes_nobody_else(api, monkeypatch):
    monkeypatch.setattr(calls, "MOST_PLAYERS", 2)
    cup = await Cup.opened(api, 2)
    with refused("RESOURCE_EXHAUSTED", "LIMIT_REACHED", "full"):
        await cup.call("Join", *await players(api, 1))


async def test_one_player_cannot_use_up_the_sign_ups(api, monkeypatch):
    monkeypatch.setattr(calls, "MOST_JOINS_EACH", 2)
    monkeypatch.setattr(calls, "MOST_JOINS", 3)
    cup, (bob, cy) = await Cup.opened(api, 1), await players(api, 2)
    for verb in "Leave", "Join", "Leave":
        await cup.call(verb, cup.people[0])
    with refused("RESOURCE_EXHAUSTED", "LIMIT_REACHED", "2 times"):
        await cup.call("Join", cup.people[0])
    await cup.call("Join", bob)
    with refused("RESOURCE_EXHAUSTED", "LIMIT_REACHED", "3 sign-ups"):
        await cup.call("Join", cy)


async def test_a_device_has_one_rate_whatever_other_token_it_sends(start_worker):
    api = await start_worker(player_writes_per_minute=1)
    cup, other = [await Cup.opened(api, 1) for _ in range(2)]
    [ann] = cup.people
    for verb in "Join", "Leave", "Start", "Cancel":
        request = getattr(pb, f"{verb}TournamentRequest")(tournament_id=other.id)
        headers = [*bearer(new_id()), ("facedown-player", ann.token)]
        with refused("RESOURCE_EXHAUSTED", "RATE_LIMITED"):
            await getattr(ClubServiceStub(api.channel), f"{verb}Tournament")(request, metadata=headers)


async def test_the_lists_show_what_each_may_see_and_a_rebuild_recreates_them(api, store):
    hidden, public, ended = [await Cup.opened(api, 2, listed=listed) for listed in (False, True, True)]
    await ended.call("Cancel", ADMIN_TOKEN)
    await public.call("Join", guest := hidden.people[1])

    async def lists():
        return (
            await listed(api),
            await listed(api, ADMIN_TOKEN, all_live=True),
            await listed(api, guest.token, mine=True),
            await listed(api, ended.people[0].token, mine=True),
        )

    expected = [public.id], [public.id, hidden.id], [public.id, hidden.id], [ended.id]
    assert await lists() == expected
    with refused("PERMISSION_DENIED", "NOT_ALLOWED"):
        await listed(api, guest.token, all_live=True)

    store.delete(*(key for key in store.scan_iter("*tournament*") if b"-log:" not in key))
    assert await lists() == ([], [], [], [])
    await hidden.call("Start", ADMIN_TOKEN)
    store.delete(*store.scan_iter("*tournament-deadlines"))
    assert not (await rebuild_all(all_sections(api.worker.host.rooms.log))).broken
    assert await lists() == expected
    await hidden.round(1)


async def test_a_damaged_tournament_is_named_and_holds_up_no_other(api, store):
    damaged, sound = [await Cup.opened(api, 2, listed=True) for _ in range(2)]
    await damaged.call("Start", ADMIN_TOKEN)
    await damaged.round(1)
    store.xadd(stream_key(damaged.id, "tournament-log"), {"hash": "00", "event": "{}"}, id="7-0")
    with refused("INTERNAL", "INTERNAL", "damaged"):
        await damaged.call("Get")
    await sound.call("Start", ADMIN_TOKEN)
    await sound.round(1)
    assert await listed(api) == [sound.id]
    assert list((await rebuild_all(all_sections(api.worker.host.rooms.log))).broken) == [
        ("tournaments", damaged.id)
    ]


async def test_a_damaged_tournament_is_logged_once_and_not_at_every_look(api, store, monkeypatch):
    cup = await Cup.opened(api, 2)
    await cup.call("Start", ADMIN_TOKEN)
    await cup.round(1)
    looks, look = asyncio.Queue(), Director._look

    async def counted_look(director):
        await look(director)
        looks.put_nowait(None)

    monkeypatch.setattr(Director, "_look", counted_look)
    await looks.get()  # the round's tables are open, so the director has nothing left to write
    with capture_logs() as logged:
        store.xadd(stream_key(cup.id, "tournament-log"), {"hash": "00", "event": "{}"}, id="7-0")
        for _ in range(5):
            await looks.get()
    assert [each["event"] for each in logged].count("a tournament is damaged") == 1
