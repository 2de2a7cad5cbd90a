"""From a game to its result, and from a ruling to its void."""

from contextlib import aclosing
from functools import partial
from itertools import product

from facedown.club import personal_data
from facedown.club.results.stream import Results
from facedown.host.sections import all_sections
from facedown.store.backup import rebuild_all
from facedown.v1.player_service_pb2 import Profile
from tests.club.made_up import id_of, result, void_of
from tests.support.api import ADMIN_TOKEN, outcome
from tests.support.audit_calls import rewrite, short_game, stages
from tests.support.club_calls import club_call, leaderboard, leave, rated_game, rated_table, results, void
from tests.support.player_calls import erased, exported, new_player, new_players, player_call, stored_bytes


async def test_a_rated_game_counts_once_audited_and_for_as_long_as_no_ruling_voids_it(api, jobs):
    table = await rated_game(api, *await new_players(api))
    assert await results(api) == await leaderboard(api) == []

    await jobs()
    [found] = await results(api)
    assert (found.table_id, found.rated, found.voided) == (table.id, True, False)
    before = await leaderboard(api)
    assert [(each.rank, each.player.name, each.games) for each in before] == [
        (1, "Annabel", 1),
        (2, "Boris", 1),
        (3, "Cyril", 1),
    ]

    await void(api, table)
    await jobs()
    assert (await results(api))[0].voided
    assert await leaderboard(api) == []

    await void(api, table, False)
    await jobs()
    assert await results(api) == [found]
    assert await leaderboard(api) == before


async def test_a_played_game_has_one_result_however_often_it_is_audited(api, jobs, store, tmp_path):
    table = await short_game(api, bots=1)
    ended = await api.as_seat("GetTable", table, "p1")
    await jobs()
    await jobs(tmp_path / "archive")  # which audits it again, since it is not yet archived
    [found] = await results(api)
    assert stages(store, table) == ["archived"]
    assert (found.outcome, found.last_hash) == (ended.table.outcome, ended.update.hash)
    assert (found.end_time, found.rated) == (ended.update.time, False)
    assert [(each.HasField("player"), bool(each.bot)) for each in found.seats] == [(0, 0), (0, 0), (0, 1)]
    assert await leaderboard(api) == []


async def test_a_closed_table_and_one_that_fails_its_audit_have_none(api, jobs, store):
    closed, forged = await api.table(), await rated_game(api, *await new_players(api))
    await api.call("CloseTable", closed.owner, table_id=closed.id)
    rewrite(store, forged, 5, {"seat": "p1"})
    await jobs()
    assert (stages(store, closed), stages(store, forged)) == (["passed"], ["failed"])
    assert await results(api) == await leaderboard(api) == []


async def test_a_void_may_come_before_its_result(api, jobs):
    table = await rated_table(api, *await new_players(api))
    await void(api, table)
    await jobs()
    await leave(api, table, *table.tokens)
    await jobs()
    assert [each.voided for each in await results(api)] == [True]
    assert await leaderboard(api) == []


async def test_a_result_is_void_while_any_dispute_s_last_ruling_says_so(api, jobs):
    table = await rated_game(api, *await new_players(api))
    for seat, voided, is_void in (
        ("p1", True, True),
        ("p2", False, True),
        ("p2", True, True),
        ("p1", False, True),
    ):
        await void(api, table, voided, seat)
        await jobs()
        assert (await results(api))[0].voided == is_void
    await void(api, table, False, "p2")
    await jobs()
    assert not (await results(api))[0].voided and len(await leaderboard(api)) == 3


async def test_a_rebuild_finds_a_ruling_whose_void_was_lost(api, jobs, store):
    table = await rated_game(api, *await new_players(api))
    await void(api, table)
    store.delete(*store.keys("*:to-void"))
    await jobs()
    assert not (await results(api))[0].voided
    await rebuild_all(all_sections(api.worker.host.rooms.log))
    await jobs()
    assert (await results(api))[0].voided


async def test_an_unlisted_table_s_id_is_only_for_its_players_and_the_admin(api, jobs):
    players, stranger = await new_players(api), await new_player(api)
    hidden = await rated_game(api, *players, open_record=True)
    await jobs()
    listed = await rated_game(api, *players, listed=True)
    await jobs()
    for token, shown in (
        ("", ""),
        (stranger.token, ""),
        (players[2].token, hidden.id),
        (ADMIN_TOKEN, hidden.id),
    ):
        for fields in {}, {"player_id": players[0].player.id}:
            assert [each.table_id for each in await results(api, token, **fields)] == [listed.id, shown]


async def test_lists_are_newest_first_over_games_pages_and_voids(api, client):
    ann, added = (await new_player(api)).player.id, []
    stream = Results(api.worker.host.rooms.log.servers)
    for number in range(14):
        game = "cosmic" if number % 3 else "cockroach"
        added.insert(0, result(number, {id_of("rival"): 1, ann if number % 2 else id_of("other"): 2}, game))
        await stream.add(added[0])
        for voided in [True, False, True] * (number % 4 == 0):
            await stream.add(void_of(added[0], voided))

    for game, player_id, page_size in product(["", "cosmic"], ["", ann], [1, 4]):
        found, page_token = [], ""
        while page_token or not found:
            fields = {"game": game, "player_id": player_id, "page_size": page_size, "page_token": page_token}
            page = await club_call(api, "ListResults", ADMIN_TOKEN, **fields)
            found, page_token = found + list(page.results), page.next_page_token
        due = [each for each in added if game in ("", each.game) and player_id in ("", *each.players)]
        assert [(each.table_id, each.voided) for each in found] == [(e.table, e.at % 4 == 0) for e in due]
        assert await client.list_results(game=game, player_id=player_id, token=ADMIN_TOKEN) == found


async def test_watching_gives_every_entry_after_a_cursor(api, client, jobs):
    players = await new_players(api)
    first = await rated_game(api, *players)
    await jobs()
    async with aclosing(client.watch_results("cockroach", ADMIN_TOKEN)) as entries:
        one = await anext(entries)
        await void(api, first)
        await jobs()
        two = await anext(entries)
    assert (one.seq, one.result.table_id, two.seq, two.void.table_id) == (1, first.id, 2, first.id)
    assert [(each.player.id, each.player.name) for each in one.result.seats] == [
        (p.player.id, "") for p in players
    ]

    watch = partial(club_call, api, "WatchResults", game="cockroach")
    assert (await watch(ADMIN_TOKEN, after_seq=1, after_hash=one.hash).read()).entry == two
    for cursor in {"after_seq": 1, "after_hash": two.hash}, {"after_seq": 3}, {"after_seq": 2**64 - 1}:
        assert await outcome(watch(ADMIN_TOKEN, **cursor).read()) == "HISTORY_LOST"
    assert await outcome(watch(players[0].token).read()) == "NOT_ALLOWED"


async def test_a_deleted_player_keeps_its_places_and_loses_its_name(api, jobs, store):
    ann, *_ = players = await new_players(api)
    await rated_game(api, *players)
    await jobs()
    before = [each.rating for each in await leaderboard(api)]
    await player_call(api, "DeletePlayer", ann.token)
    await erased(api, ann.player.id)
    after, gone = await leaderboard(api), Profile(id=ann.player.id, deleted=True)
    assert [each.rating for each in after] == before
    assert after[0].player == (await results(api))[0].seats[0].player == gone
    assert b"Annabel" not in stored_bytes(store) and b"Boris" in stored_bytes(store)


async def test_an_export_has_the_player_s_ratings_and_all_its_results(api, jobs, monkeypatch):
    monkeypatch.setattr(personal_data, "PAGE", 2)
    ann, *others = players = await new_players(api)
    tables = [await rated_game(api, *players) for _ in range(3)]
    await rated_game(api, *others, await new_player(api))
    await void(api, tables[0])
    await jobs()
    lines = await exported(api, ann.token)
    voided = [(line["table"], "voided" in line["result"]) for line in lines if line.get("kind") == "result"]
    assert sorted(voided) == sorted((table.id, table == tables[0]) for table in tables)
    [rating] = [line for line in lines if line.get("kind") == "rating"]
    [own] = (await club_call(api, "GetRatings", ann.token)).ratings
    assert (rating["game"], rating["games"], rating["rating"]) == ("cockroach", 2, own.rating)
