"""Matchmake, on real workers."""

import asyncio

import grpc
import pytest

from facedown.club.matchmaking import store as queue_store
from facedown.club.matchmaking.places import Match, Place, Queue
from facedown.club.matchmaking.store import Queues
from facedown.table.fairness import commitment
from tests.support import audit_calls
from tests.support.api import ADMIN_TOKEN, eventually, refused
from tests.support.club_calls import leave, rated_game
from tests.support.matches import closed, found, players, search, sit, table_shown, waits
from tests.support.player_calls import second_device

pytestmark = pytest.mark.usefixtures("quick_looks")


def queues_of(api):
    return Queues(api.worker.host.rooms.log.servers)


async def matched(api, *people, **fields):
    [table_id] = set(await asyncio.gather(*(found(search(api, each.token, **fields)) for each in people)))
    return table_id


async def test_players_on_two_workers_get_one_rated_table_that_is_theirs_alone(api, start_worker):
    ann, bob, cy = await players(api, 3)
    first = await waits(search(api, ann.token, rated=True, preset="plain"), 1)
    table_id = await found(search(await start_worker(), bob.token, rated=True, preset="plain"))
    assert await found(first) == table_id and await first.read() is grpc.aio.EOF
    table = await table_shown(api, table_id)
    assert set(table.reserved_for) == {ann.player.id, bob.player.id}
    assert table.rated and table.strict_deal and not (table.listed or table.stand_in or table.owner_player_id)
    assert table.options == next(
        preset.options
        for game in (await api.call("DescribeGames")).games
        for preset in game.presets
        if preset.name == "plain"
    )
    await leave(api, await sit(api, table_id, ann), "p1")
    with refused("FAILED_PRECONDITION", "TABLE_FULL", "only for the players"):
        await sit(api, table_id, cy)  # not even a seat that was given up
    assert (await api.now(await sit(api, table_id, ann, bob))).HasField("view")


async def test_each_game_size_preset_and_rating_choice_has_its_own_queue(api):
    wishes = {}, {"seats": 3}, {"preset": "plain"}, {"rated": True}, {"game": "cockroach", "seats": 3}
    *people, last = await players(api, len(wishes) + 1)
    streams = [search(api, each.token, **wish) for each, wish in zip(people, wishes, strict=True)]
    await asyncio.gather(*(waits(each, 1) for each in streams))
    await waits(search(api, last.token, seats=3), 2)
    await waits(streams[1], 2)
    assert len(await queues_of(api).places()) == 6


async def test_a_place_has_its_players_rating(api, jobs):
    ann, bob = await players(api, 2)
    await rated_game(api, ann, bob, game="cosmic")
    await jobs()
    streams = [
        await waits(search(api, ann.token, seats=3), 1),
        await waits(search(api, bob.token, seats=3), 2),
    ]
    ratings = {place.player: place.rating for place in await queues_of(api).places()}
    assert streams and ratings[ann.player.id] > 1000 > ratings[bob.player.id]


async def test_bots_fill_the_table_if_asked_and_it_is_then_unrated(api):
    [ann] = await players(api, 1)
    table = await table_shown(api, await matched(api, ann, seats=3, rated=True, bots_after_seconds=1))
    assert [bool(each.bot) for each in table.players] == [False, True, True] and not table.rated


async def test_two_devices_are_one_place_and_never_meet(api, start_worker):
    ann, bob = await players(api, 2)
    phone = await waits(search(api, ann.token), 1)
    [before] = await queues_of(api).places()
    laptop = await waits(search(await start_worker(), await second_device(api, ann.token)), 1)
    with refused("FAILED_PRECONDITION", "WRONG_STATE", "somewhere else"):
        await found(phone)
    [after] = await queues_of(api).places()
    assert after.since == before.since and after.stream != before.stream
    assert await found(search(api, bob.token)) == await found(laptop)


async def test_nobody_is_put_into_two_games_at_once(api):
    ann, bob, cy = await players(api, 3)
    table_id = await matched(api, ann, bob)
    waiting = await waits(search(api, cy.token, preset="plain"), 1)
    for step in "before it has sat down", "in the game":
        again = await search(api, await second_device(api, ann.token), preset="plain").read()
        assert (again.table_id, again.resumed) == (table_id, True), step
        table = await sit(api, table_id, ann, bob)
    await leave(api, table, "p1")
    assert await found(search(api, ann.token, preset="plain")) == await found(waiting) != table_id


async def test_a_last_match_in_an_archive_that_cannot_be_read_keeps_nobody_from_the_next(
    start_worker, store, jobs, tmp_path
):
    api = await audit_calls.announced_worker(start_worker, store, tmp_path)
    people = await players(api, 2)
    await leave(api, table := await sit(api, await matched(api, *people), *people), "p1", "p2")
    await jobs(tmp_path)
    assert audit_calls.stages(store, table) == ["dropped"]
    without_archive = await start_worker()
    assert await matched(without_archive, *people, preset="plain") != table.id


async def test_of_two_claims_on_one_place_only_one_succeeds(api):
    queues, queue = queues_of(api), Queue(game="cosmic", seats=2, preset="", rated=False)
    ann, bob, cy = (Place(player=each, queue=queue, stream=each, rating=0, since=0) for each in "abc")
    for place in ann, bob, cy:
        await queues.enter(place, (await queues.find(place.player))[1])
    _, before = await queues.find("a")
    claims = (
        queues.claim([ann, other], Match(origin=other.player, queue=queue, since={}, at=0))
        for other in (bob, cy)
    )
    assert sorted(await asyncio.gather(*claims)) == [False, True]
    assert len(await queues.places()) == 1
    assert not await queues.enter(ann, before)  # as a device that looked just before the claim


async def test_a_lost_connection_leaves_no_ghost(api, start_worker):
    ghost, ann, bob = await players(api, 3)
    other = await start_worker()
    _lost = await waits(search(other, ghost.token, seats=3), 1)
    staying = await waits(search(api, ann.token, seats=3), 2)
    await other.channel.close()
    await waits(staying, 1)
    await waits(search(api, bob.token, seats=3), 2)


async def test_a_place_ends_with_its_lease_unless_a_worker_renews_it(api, monkeypatch):
    monkeypatch.setattr(queue_store, "LEASE", 1500)
    ghost, ann = await players(api, 2)
    staying = await waits(search(api, ann.token, seats=3), 1)
    queues = queues_of(api)
    [own] = await queues.places()
    of_a_dead_worker = own.model_copy(update={"player": ghost.player.id, "stream": "dead"})
    await queues.enter(of_a_dead_worker, (await queues.find(ghost.player.id))[1])

    async def is_alone():
        return await queues.places() == [own]

    await eventually(is_alone)
    assert not staying.done()


async def test_a_no_show_leaves_no_reservation_and_sends_the_others_to_the_front(start_worker):
    api = await start_worker(show_up_seconds=1)
    ann, bob, absent = await players(api, 3)
    table_id = await matched(api, ann, bob, absent, seats=3, rated=True)
    await sit(api, table_id, ann, bob)
    assert await closed(api, table_id) == "unfilled"

    streams = [await waits(search(api, absent.token, seats=3, rated=True), 1)]
    streams.append(await waits(search(api, ann.token, seats=3, rated=True), 2))
    places = {place.player: place for place in await queues_of(api).places()}
    assert places[ann.player.id].at_front and not places[absent.player.id].at_front
    assert places[ann.player.id].since < places[absent.player.id].since
    streams.append(search(api, bob.token, seats=3, rated=True))
    [again] = set(await asyncio.gather(*map(found, streams)))
    assert again != table_id and (await api.now(await sit(api, again, ann, bob, absent))).HasField("view")


async def test_leaving_before_the_deal_is_blamed_on_the_one_who_left(api):
    ann, bob = await players(api, 2)
    table_id = await matched(api, ann, bob)
    await leave(api, await sit(api, table_id, ann, bob, entropy_hash=commitment(bytes(32))), "p2")
    assert await closed(api, table_id) == "unrevealed"
    for person, is_at_front in (ann, True), (bob, False):
        stream = await waits(search(api, person.token), 1)
        assert (await queues_of(api).find(person.player.id))[0].at_front == is_at_front
        stream.cancel()
        await eventually(lambda: is_empty(api))


async def is_empty(api):
    return not await queues_of(api).places()


async def test_a_match_whose_worker_died_after_the_claim_gets_its_table(api):
    ann, bob = await players(api, 2)
    queues, queue = queues_of(api), Queue(game="cosmic", seats=2, preset="", rated=False)
    group = [Place(player=each.player.id, queue=queue, stream="", rating=0, since=0) for each in (ann, bob)]
    for place in group:
        await queues.enter(place, (await queues.find(place.player))[1])
    since = {place.player: 0 for place in group}
    assert await queues.claim(group, Match(origin="claimed", queue=queue, since=since, at=queues.now()))
    assert await matched(api, ann, bob) == api.worker.host.credentials.table_id("claimed")


async def test_bad_wishes_and_callers_are_refused(api):
    [ann] = await players(api, 1)
    for wish, words in (
        ({"game": "chess"}, "chess"),
        ({"seats": 0}, "2 to 8 seats"),
        ({"preset": "wild"}, "no preset"),
        ({"bots_after_seconds": 3600}, "Bots come"),
    ):
        with refused("INVALID_ARGUMENT", "BAD_OPTIONS", words):
            await search(api, ann.token, **wish).read()
    for token, code, reason in (
        ("", "UNAUTHENTICATED", "MISSING_TOKEN"),
        (ann.token[:-4] + "aaaa", "UNAUTHENTICATED", "WRONG_TOKEN"),
        (ADMIN_TOKEN, "PERMISSION_DENIED", "NOT_ALLOWED"),
    ):
        with refused(code, reason):
            await search(api, token).read()


@pytest.mark.parametrize(
    ("settings", "is_allowed"),
    [
        ({"matchmaking": False}, False),
        ({"create_needs_admin": True}, False),
        ({"create_needs_admin": True, "matchmaking": True, "create_rated": False}, True),
    ],
)
async def test_a_setting_allows_matchmaking(start_worker, settings, is_allowed):
    api = await start_worker(**settings)
    people = await players(api, 2)
    if is_allowed:
        assert (await table_shown(api, await matched(api, *people, rated=True))).rated
    else:
        with refused("PERMISSION_DENIED", "NOT_ALLOWED", "no matchmaking"):
            await search(api, people[0].token).read()
