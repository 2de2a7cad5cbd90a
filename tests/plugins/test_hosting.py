"""Installed games through the API, beside broken ones and workers that lack them."""

import asyncio
from functools import partial

import pytest
from structlog.testing import capture_logs

from facedown.client import read_view, with_names
from facedown.host.sections import all_sections
from facedown.store.backup import rebuild_all
from facedown.store.names import index_key, shard_of
from facedown.v1.table_pb2 import Happening, Table
from facedown.worker import metrics
from tests.support.api import ADMIN_TOKEN, eventually, kinds, outcome, refused
from tests.support.audit_calls import call, dispute, stages
from tests.support.plugins import without

OWN = "tests.plugins.games"


def install(site, *names):
    site.install("some-games", {name: f"{OWN}:{name.replace('-', '_')}" for name in names})


def drawn(view):
    """A board as (seat, label, what it shows)."""
    return [
        (each.seat, each.label, (*each.pile.cards, *"?" * each.pile.face_down) or each.counter)
        for each in view.board.items
    ]


async def test_the_lobby_describes_a_plug_in_with_its_options_and_bots(liars_dice, api):
    *_, game = (await api.call("DescribeGames")).games
    assert (game.name, game.min_seats, game.max_seats, game.bots) == ("liars-dice", 2, 6, ["odds", "random"])
    assert dict(game.default_options.other) == {"dice": 5, "wild_ones": True}
    assert game.options_schema["properties"]["dice"]["maximum"] == 6


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [
        ("liars-dice", {"other": {"dice": 2.5}}, "'dice' is wrong"),
        ("liars-dice", {"other": {"dice": float("nan")}}, "finite"),
        ("liars-dice", {"other": {"dise": 2}}, "Did you mean 'dice'"),
        ("liars-dice", {"other": {"dice": "6" * 20_000}}, "at most 16,384 bytes"),
        ("liars-dice", {"cosmic": {"hands": 2}}, "The options are for cosmic"),
        ("cosmic", {"other": {"hands": 2}}, "go in the field 'cosmic'"),
    ],
)
async def test_wrong_options_are_refused(liars_dice, api, game, options, words):
    with refused("INVALID_ARGUMENT", "BAD_OPTIONS", words):
        await api.table(game, options=options)


async def test_a_seat_gets_its_view_its_board_and_labelled_choices(liars_dice, api):
    table = await api.table("liars-dice", 2, options={"other": {"dice": 2}})
    await api.act(table, "p1", "bid 1 6")
    mine, public = await api.now(table, "p2"), await api.now(table)

    hand = read_view(mine.view)["hand"]
    assert read_view(mine.view) == read_view(public.view) | {"hand": hand}
    assert read_view(public.view)["bid"] == {"seat": "p1", "count": 1, "face": "6"}
    assert drawn(mine.view)[-2:] == [("p1", "Cup", ("?", "?")), ("p2", "Cup", tuple(hand))]
    assert drawn(public.view)[-1] == ("p2", "Cup", ("?", "?"))
    bid, challenge = mine.prompt.choices
    assert (bid.label, challenge.label, bid.slots[0].label) == ("Bid", "Liar!", "How many")
    assert challenge.help.startswith("Lift the cups")


async def test_a_game_is_played_on_two_workers_audited_and_disputed(liars_dice, start_worker, jobs, store):
    first, second = await start_worker(), await start_worker()
    table = await first.table("liars-dice", 3, bots=1, options={"other": {"dice": 1}})
    live, _ = await asyncio.gather(first.play_out(table, "p1"), second.play_out(table, "p2"))
    filed = await dispute(first, table, "p1", hand=1)
    await jobs()

    told = [each for update in live for each in update.happenings]
    last_first = [each.seat for each in told if each.kind in ("out", "game-over")][::-1]
    assert {each.seat: each.place for each in live[-1].table.outcome.places} == dict(
        zip(last_first, (1, 2, 3), strict=True)
    )
    assert not any(update.table.HasField("outcome") for update in live[:-1])
    assert await second.history(table, "p1") == live
    assert stages(store, table) == ["passed"]
    report = (await call(first, "GetDispute", table.tokens["p1"], dispute_id=filed.id)).report
    assert report.verdict.outcome == live[-1].table.outcome
    assert sum(" rolls " in line.text for line in report.story) == 3
    assert report.ledger[-1].startswith("Dice left: p1 ")


async def test_a_game_written_against_the_first_release_is_hosted_as_it_is(site, start_worker):
    site.install("old", {"high-card": f"{OWN}:HighCard"})
    api = await start_worker()
    table = await api.table("high-card", 3)
    cards = {seat: read_view((await api.now(table, seat)).view)["hand"][0] for seat in table.tokens}
    await api.act(table, "p1")

    update = await api.now(table, "p2")
    assert drawn(update.view) == [
        ("p1", "Shown", cards["p1"]),
        ("", "Deck size", "6"),
        ("p2", "Hand", (cards["p2"],)),
    ]
    assert update.prompt.choices[0].label == "Show"
    for seat in ("p2", "p3"):
        await api.act(table, seat)
    places = (await api.now(table)).table.outcome.places
    assert [(each.place, each.HasField("score")) for each in places] == [
        (1 if card == max(cards.values()) else 2, False) for card in cards.values()
    ]


async def test_a_game_may_have_the_name_of_a_field(site, start_worker):
    install(site, "other")
    api = await start_worker()
    assert (await api.now(await api.finished_table("other", 2))).table.outcome.places


async def test_the_built_in_games_have_outcomes_and_a_closed_table_has_none(api):
    table = await api.table("cockroach", 4, bots=4, options={"cockroach": {"losing_count": 2}})
    last = (await api.play_out(table, None))[-1]
    places = {each.seat: each.place for each in last.table.outcome.places}
    assert places == dict.fromkeys(("p1", "p2", "p3", "p4"), 1) | {last.view.cockroach.loser: 4}

    table = await api.table("cosmic", 3, bots=3, bot="random", options={"cosmic": {"hands": 1}})
    last = (await api.play_out(table, None))[-1]
    chips = [each.chips for each in last.view.cosmic.seats]
    assert [(each.place, each.score) for each in last.table.outcome.places] == [
        (sorted(chips, reverse=True).index(each) + 1, each) for each in chips
    ]

    table = await api.table()
    await api.call("CloseTable", table.owner, table_id=table.id)
    assert not (await api.now(table)).table.HasField("outcome")


async def test_broken_plug_ins_are_reported_and_leave_the_lobby_whole(site, start_worker):
    install(site, "bad-bots", "bad-title", "bad-seats")
    with capture_logs() as logged:
        api = await start_worker()
        games = {game.name: game.bots for game in (await api.call("DescribeGames")).games}

    assert list(games) == ["cockroach", "cosmic", "bad-bots"] and games["bad-bots"] == ["random"]
    assert {line["game"] for line in logged if line["log_level"] == "error"} == {
        "bad-bots",
        "bad-title",
        "bad-seats",
    }
    assert metrics.BROKEN_PLUGINS.collect()[0].samples[0].value == 2
    with refused("INVALID_ARGUMENT", "BAD_OPTIONS", "cannot be loaded"):
        await api.table("bad-seats")


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("bad-play", "TABLE_HALTED"),
        ("bad-places", "TABLE_HALTED"),
        ("bad-view", "INTERNAL"),
        ("bad-board", "INTERNAL"),
        ("bad-check", "INTERNAL"),
    ],
)
async def test_a_game_that_raises_harms_only_its_own_table(site, start_worker, name, reason):
    install(site, name)
    api = await start_worker()
    sound, broken = await api.table(), await api.table(name, 2)

    with capture_logs() as logged:
        answers = [await outcome(api.act(broken, seat)) for seat in ("p1", "p2")]

    assert answers[-1] == reason
    assert any(line["log_level"] == "error" for line in logged)
    assert (await api.act(sound, "p1")).seq
    assert sound.id in [each.id for each in (await api.call("ListTables", ADMIN_TOKEN, all_live=True)).tables]


async def test_a_worker_without_the_game_leaves_its_table_to_one_that_has_it(liars_dice, start_worker, store):
    first, second = await start_worker(), await start_worker()
    table = await first.table("liars-dice", 2)

    with without("liars-dice"), refused("UNAVAILABLE", "GAME_NOT_INSTALLED", "'liars-dice'"):
        await second.now(table)

    assert not store.keys("*:halted")
    assert "bid" in kinds([await second.act(table, "p1") and (await second.history(table))[-1]])


async def test_a_table_that_no_worker_can_serve_does_not_crowd_out_other_deadlines(
    liars_dice, start_worker, store
):
    async with asyncio.timeout(60):
        api = await start_worker(cache_tables=1, cache_seconds=1)
        table = await api.table("liars-dice", 2)
        deadline = partial(store.zscore, key := index_key(shard_of(table.id), "deadlines"), table.id)
        now = store.time()[0] * 1000

        async def is_refused():
            await asyncio.sleep(3.5)  # a call would keep the table in the cache
            return await outcome(api.now(table)) == "GAME_NOT_INSTALLED"

        async def is_put_off():
            return deadline() > now

        with without("liars-dice"):
            await eventually(is_refused)
            store.zadd(key, {table.id: now - 20_000})
            await eventually(is_put_off)
    assert not store.keys("*:halted")


async def test_jobs_and_a_rebuild_without_the_game_leave_its_tables_be(liars_dice, api, jobs, store):
    table = await api.finished_table("liars-dice", 2, options={"other": {"dice": 1}})
    await api.finished_table("cockroach", options={"cockroach": {"losing_count": 2}})
    filed = await dispute(api, table, "p1")
    queued = partial(store.zscore, index_key(shard_of(table.id), "audits"), table.id)
    ended_at = queued()

    with without("liars-dice"):
        await jobs()
        assert stages(store, table) == ["audits"] and queued() > ended_at
        rebuilt = await rebuild_all(all_sections(api.worker.host.rooms.log))

    assert (rebuilt.counts["ended"], rebuilt.broken, rebuilt.passed_over.total()) == (1, {}, 1)
    assert not store.keys("*:halted")
    await jobs()
    assert stages(store, table) == ["passed"]
    assert (await call(api, "GetDispute", table.tokens["p1"], dispute_id=filed.id)).report.story


@pytest.mark.parametrize(
    ("happening", "shown"),
    [
        (
            {"kind": "bid", "text": "p1 calls p2's bluff, not p12 or top1."},
            "p2 calls Bo's bluff, not p12 or top1.",
        ),
        ({"kind": "chat", "seat": "p2", "text": "Bo (p2): p1!"}, "Bo (p2): p1!"),
        ({"kind": "returned", "seat": "p2", "text": "p2 gets 5 chips back."}, "Bo gets 5 chips back."),
        ({"kind": "returned", "seat": "p1", "word": "p2", "text": "p2 is back at p1."}, "p2 is back at p1."),
        ({"kind": "left", "text": "5 chips are left for p2 and p3."}, "5 chips are left for Bo and p3."),
    ],
)
def test_names_replace_seats_once_and_never_in_what_a_person_wrote(happening, shown):
    table = Table(players=[{"seat": "p1", "name": "p2"}, {"seat": "p2", "name": "Bo"}, {"seat": "p3"}])
    assert with_names(Happening(**happening), table) == shown
