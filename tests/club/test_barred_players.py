"""Blocked, banned and deleted players, in queues and tournaments; and tournaments in a backup."""

import asyncio
import io

import pytest

from facedown.club.tournaments.director import Director
from facedown.host.sections import all_sections
from facedown.store.backup import back_up, finish_restore, rebuild_all, restore
from facedown.store.backup_file import Backup
from tests.support.api import refused
from tests.support.club_calls import club_call
from tests.support.matches import Cup, found, players, search, waits
from tests.support.moderation_calls import impose, moderate
from tests.support.player_calls import erased, exported, player_call, stored_bytes

pytestmark = pytest.mark.usefixtures("quick_looks")


def block(api, by, whom):
    return moderate(api, "SetBlocked", by.token, player_id=whom.player.id, blocked=True)


async def test_blocked_players_are_never_matched_even_if_the_block_is_new(api, start_worker):
    ann, bob, cy, dee = await players(api, 4)
    streams = [
        await waits(search(api, each.token, seats=3), count) for count, each in enumerate((ann, bob), 1)
    ]
    await block(other := await start_worker(), bob, ann)
    streams.append(await waits(search(other, cy.token, seats=3), 3))
    streams.append(search(api, dee.token, seats=3))
    assert len({await found(streams[index]) for index in (0, 2, 3)}) == 1
    await waits(streams[1], 1)


async def test_a_banned_player_is_not_matched_even_if_it_was_waiting(api, start_worker):
    banned, ann, bob = await players(api, 3)
    stream = await waits(search(api, banned.token), 1)
    await impose(await start_worker(), "ban", banned)
    assert len(set(await asyncio.gather(*(found(search(api, each.token)) for each in (ann, bob))))) == 1
    for each in stream, search(api, banned.token):
        with refused("PERMISSION_DENIED", "BANNED"):
            await found(each)


async def test_a_tournament_keeps_out_the_banned_and_whom_its_organiser_blocks(api):
    cup = await Cup.opened(api, 3)
    (organiser, _, banned), [blocked] = cup.people, await players(api, 1)
    await block(api, organiser, blocked)
    with refused("PERMISSION_DENIED", "NOT_ALLOWED", "does not admit"):
        await cup.call("Join", blocked)
    await impose(api, "ban", banned)
    await cup.call("Start", organiser)
    drawn = await cup.round(1)
    assert (cup.at(drawn.tables[0]), drawn.bye_ids) == (cup.people[:2], [])
    await impose(api, "mute", organiser)
    with refused("PERMISSION_DENIED", "MUTED"):
        await club_call(
            api, "CreateTournament", organiser.token, game="cosmic", seats=2, rounds=1, title="Boo"
        )


async def test_a_deleted_organiser_leaves_no_name_or_title_and_the_others_play_on(api, jobs, store):
    cup = await Cup.started(api, 3, title="Zebedee's cup", rounds=3)
    gone = cup.people[0]
    await player_call(api, "RenamePlayer", gone.token, name="Zebedee")
    unstarted = await club_call(
        api, "CreateTournament", gone.token, game="cosmic", seats=2, rounds=1, title="Zebedee 2"
    )
    await cup.play_round(1, jobs)
    await cup.round(2)
    lines = [line for line in await exported(api, gone.token) if line.get("kind") == "tournament"]
    assert [(line["title"], line["entered"]) for line in lines] == [
        ("Zebedee 2", False),
        ("Zebedee's cup", True),
    ]
    await cup.play((await cup.round(2)).tables[0])

    await player_call(api, "DeletePlayer", gone.token)
    await erased(api, gone.player.id)
    await jobs()
    assert cup.at((await cup.round(3)).tables[0]) == cup.people[1:]
    shown, watched = await cup.call("Get"), await cup.call("Watch").read()
    assert b"Zebedee" not in stored_bytes(store) + shown.SerializeToString() + watched.SerializeToString()
    standing = (await cup.standings())[0]
    assert (standing.player.deleted, standing.withdrawn, standing.points) == (True, "barred", 2)
    assert (await Cup(api, unstarted.tournament.id, []).call("Get")).tournament.end_reason == "cancelled"


async def test_a_tournament_goes_on_from_a_backup(api, start_worker, jobs, store, monkeypatch):
    directing, look = asyncio.Lock(), Director._look

    async def look_in_turn(director):
        async with directing:
            await look(director)

    monkeypatch.setattr(Director, "_look", look_in_turn)
    cup = await Cup.started(api, 2, title="Kept")
    await cup.play_round(1, jobs)
    await cup.round(2)
    before, log, file = await cup.call("Get"), api.worker.host.rooms.log, io.BytesIO()
    assert (await back_up(log.servers, all_sections(log), file)).counts["tournaments"] == 1
    async with directing:  # a director in mid-look would make the round's lost table anew
        store.flushall()
        await restore(log.servers, all_sections(log), Backup(file))
        assert not (await rebuild_all(all_sections(log))).broken
        await finish_restore(log.servers)

    cup.api = await start_worker()
    assert await cup.call("Get") == before
    with refused("FAILED_PRECONDITION", "WRONG_STATE", "in a tournament"):
        await search(cup.api, cup.people[1].token).read()
    assert (await club_call(cup.api, "ListTournaments", cup.people[1].token, mine=True)).tournaments[
        0
    ].title == "Kept"
    await cup.play_round(2, jobs)
    assert (await cup.ended()).tournament.end_reason == "completed" and await cup.points() == [2, 0]
