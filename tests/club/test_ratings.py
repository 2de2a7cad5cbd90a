"""Ratings are the fold of the results that count, whatever happens on the way."""

import asyncio
import io
import zipfile
from random import Random

import pytest

from facedown.club import section
from facedown.club.ratings import rater
from facedown.club.ratings.monitoring import rating_lag
from facedown.club.ratings.rater import Rater
from facedown.club.ratings.writes import RatingWrites
from facedown.club.results.stream import Results, stream_of
from facedown.host.sections import all_sections
from facedown.records.json_lines import Unreadable
from facedown.store import backup as backups
from facedown.store.backup_file import Backup
from facedown.table.refusals import Refusal
from facedown.table_store.log import TableLog
from tests.club.made_up import GAME, expected, id_of, result, season, stored, void_of
from tests.support.api import outcome, refused
from tests.support.club_calls import club_call, leaderboard
from tests.support.player_calls import new_player

STREAM = stream_of(GAME)


@pytest.fixture
def servers(api):
    return api.worker.host.rooms.log.servers


@pytest.fixture
def add(servers):
    async def add(*items):
        return [await Results(servers).add(item) for item in items]

    return add


def rebuild(servers):
    return backups.rebuild_all(all_sections(TableLog(servers)))


async def test_ratings_are_openskill_s_however_the_results_are_batched(servers, add, jobs, monkeypatch):
    monkeypatch.setattr(rater, "PAGE", 17)
    played = season(150)
    for first, last in (0, 1), (1, 40), (40, 150):
        await add(*played[first:last])
        await jobs()
        assert await stored(servers) == expected(played[:last])
    assert max(len(history) for *_, history in expected(played).values()) > 64  # more than one chunk


async def test_a_void_refunds_exactly_and_so_does_its_reversal(servers, add, jobs):
    played = season(30)
    victim = next(each for each in played[5:] if each.rated)
    await add(*played, void_of(victim))
    await jobs()
    assert await stored(servers) == expected(each for each in played if each != victim) != expected(played)
    await add(void_of(victim, False))
    await jobs()
    assert await stored(servers) == expected(played)


@pytest.mark.parametrize("seed", range(3))
async def test_any_order_of_results_voids_and_racing_jobs_ends_the_same(servers, add, jobs, seed):
    random, played, voided = Random(seed), season(25, seed=seed), set()
    racing = []
    for each in played:
        await add(each, each)
        if random.random() < 0.5:
            target = random.choice(played)  # which may be still to come
            voided ^= {target.table}
            await add(void_of(target, target.table in voided))
        job = random.choice([Rater(servers).catch_up, Rater(servers).refold_queued, Rater(servers).refold])
        racing.append(asyncio.create_task(job(STREAM)))
    await asyncio.gather(*racing)
    await jobs()
    assert await stored(servers) == expected(each for each in played if each.table not in voided)


async def test_a_result_is_added_once_and_a_void_only_if_it_changes_something(add):
    game = season(1)[0]
    assert await add(void_of(game, False), void_of(game), void_of(game)) == [False, True, False]
    assert sorted(await asyncio.gather(add(game), add(game))) == [[False], [True]]


async def test_the_old_ratings_are_served_until_a_refold_is_whole(servers, add, jobs, store, monkeypatch):
    played = season(20)
    await add(*played)
    await jobs()
    await add(void_of(played[0]))
    run = RatingWrites._run

    async def die_before_the_swap(self, script, mark, last, drafts, *values):
        if drafts:
            raise asyncio.CancelledError
        return await run(self, script, mark, last, drafts, *values)

    with monkeypatch.context() as patch, pytest.raises(asyncio.CancelledError):
        patch.setattr(RatingWrites, "_run", die_before_the_swap)
        await Rater(servers).catch_up(STREAM)
        await Rater(servers).refold_queued(STREAM)
    assert await stored(servers) == expected(played)
    assert await rating_lag(Results(servers), GAME) > 0
    assert [store.ttl(key) > 0 for key in store.keys(f"*:result-*:{STREAM}:{'?' * 16}")] == [True] * 3

    await jobs()
    assert await stored(servers) == expected(played[1:]) != expected(played)
    assert await rating_lag(Results(servers), GAME) == 0
    assert store.ttl(Results(servers).key(STREAM, "ratings")) == -1


@pytest.mark.parametrize("damage", ["lost", "overwritten"])
async def test_a_rebuild_gives_the_same_numbers_from_the_results_alone(servers, add, jobs, store, damage):
    *played, late = season(41)
    await add(*played, void_of(played[3]), void_of(played[4]), void_of(played[4], False))
    await jobs()
    before, derived = await stored(servers), set(store.keys("*:result-*")) - set(store.keys("*:result-log:*"))
    store.delete(*derived) if damage == "lost" else store.mset(dict.fromkeys(derived, "junk"))
    with pytest.raises(Refusal):
        await add(played[0])  # which would count twice

    assert not (await rebuild(servers)).broken
    assert await stored(servers) == before
    assert set(store.keys("*:result-*")) > derived
    assert await add(played[0], void_of(played[3]), late) == [False, False, True]
    await jobs()
    assert await stored(servers) == expected([*played[:3], *played[4:], late])


async def test_a_damaged_entry_is_named_and_changes_no_rating(api, servers, add, jobs, store):
    played = season(5)
    await add(*played)
    await jobs()
    store.xdel(Results(servers).key(STREAM, "log"), "3-0")
    assert (await rebuild(servers)).broken["results", STREAM].seq == 3
    assert await stored(servers) == expected(played)
    with refused("INTERNAL", "INTERNAL", "Entry 3"):
        await club_call(api, "ListResults")


@pytest.mark.parametrize("games", [7, 8, 20])
async def test_a_backup_holds_results_in_parts(servers, add, jobs, store, monkeypatch, games):
    monkeypatch.setattr(section, "PART", 8)
    played, sections = season(games), all_sections(TableLog(servers))
    await add(*played, void_of(played[1]))
    await backups.back_up(servers, sections, file := io.BytesIO())
    store.flushall()
    await backups.restore(servers, sections, Backup(file))
    await backups.rebuild_all(sections)
    assert await stored(servers) == expected(each for each in played if each != played[1])
    assert [each.item for each in await Results(servers).after(GAME, 0)] == [*played, void_of(played[1])]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(b'place\\":1', b'place\\":2'),
        lambda text: b"".join(text.splitlines(keepends=True)[:-1]),
        lambda text: b"",
    ],
    ids=["edited", "cut", "empty"],
)
async def test_a_backup_with_damaged_results_restores_nothing(servers, add, store, change):
    sections = all_sections(TableLog(servers))
    await add(*season(4))
    await backups.back_up(servers, sections, file := io.BytesIO())
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(damaged := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name.endswith(".jsonl") else old.read(name))
    store.flushall()
    with pytest.raises(Unreadable, match="damaged"):
        await backups.restore(servers, sections, Backup(damaged))
    assert not store.keys("*result*")


@pytest.mark.parametrize("page_size", [1, 2, 3, 7])
async def test_tied_players_share_a_rank_and_each_is_on_one_page(api, add, jobs, page_size):
    winners, losers = [[id_of(f"{side} {number}") for number in range(5)] for side in "WL"]
    await add(*(result(n, {winners[n]: 1, losers[n]: 2}) for n in range(5)))
    await jobs()
    entries = await leaderboard(api, page_size=page_size)
    assert [each.player.id for each in entries] == [*sorted(winners), *sorted(losers)]
    assert [each.rank for each in entries] == [1] * 5 + [6] * 5


async def test_a_page_token_holds_its_place_among_ties_while_others_move(api, add, jobs):
    winners = sorted(id_of(f"winner {number}") for number in range(4))
    await add(*(result(n, {winners[n]: 1, id_of(f"loser {n}"): 2}) for n in range(4)))
    await jobs()
    first = await club_call(api, "GetLeaderboard", game=GAME, page_size=2)
    await add(result(9, {winners[1]: 1, id_of("newcomer"): 2}), result(10, {id_of("new"): 1, id_of("n"): 2}))
    await jobs()
    rest = await club_call(api, "GetLeaderboard", game=GAME, page_token=first.next_page_token)
    assert [
        each.player.id for each in [*first.entries, *rest.entries] if each.player.id in winners
    ] == winners


async def test_a_player_s_rating_rank_and_history_by_pages(api, client, add, jobs):
    ann, rival = await new_player(api), id_of("rival")
    played = [result(n, {ann.player.id: 1 + (n % 3 == 0), rival: 2 - (n % 3 == 0)}) for n in range(70)]
    await add(*played[:9], result(99, {rival: 1, ann.player.id: 2}, game="cosmic"))
    await jobs()
    found = (await client.get_ratings(ann.token)).ratings
    assert [(each.game, each.rank, each.games, each.provisional) for each in found] == [
        (GAME, 1, 9, True),
        ("cosmic", 2, 1, True),
    ]
    await add(played[9])
    await jobs()
    assert not (await client.get_ratings(player_id=ann.player.id)).ratings[0].provisional

    await add(*played[10:])
    await jobs()
    points, page_token = [], ""
    while page_token or not points:
        page = await club_call(
            api, "GetRatingHistory", ann.token, game=GAME, page_size=3, page_token=page_token
        )
        points, page_token = points + list(page.points), page.next_page_token
    assert [each.rating for each in points[::-1]] == expected(played)[ann.player.id][2]
    assert [each.result_seq for each in points] == list(range(70, 0, -1))
    assert 1000 + sum(each.change for each in points) == points[0].rating
    assert await client.get_rating_history(GAME, ann.token) == points


@pytest.mark.parametrize(
    ("method", "fields", "reason"),
    [
        ("GetLeaderboard", {}, "BAD_OPTIONS"),
        ("GetLeaderboard", {"game": GAME, "page_token": "7"}, "BAD_REQUEST"),
        ("ListResults", {"game": "chess"}, "BAD_OPTIONS"),
        ("ListResults", {"page_token": "chess:4"}, "BAD_REQUEST"),
        ("ListResults", {"page_token": f"{GAME}:0"}, "BAD_REQUEST"),
        ("ListResults", {"player_id": "Ann"}, "UNKNOWN_PLAYER"),
        ("GetRatings", {"player_id": id_of("nobody")}, "UNKNOWN_PLAYER"),
        ("GetRatings", {}, "MISSING_TOKEN"),
    ],
)
async def test_a_bad_request_is_refused(api, method, fields, reason):
    assert await outcome(club_call(api, method, **fields)) == reason
