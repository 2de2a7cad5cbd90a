"""Making, finding and joining tables, the entropy, and the owner's acts."""

import hashlib
import hmac
import json

from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from facedown.engine import Generator
from facedown.engine.games import GAMES
from facedown.store.names import stream_key
from facedown.v1 import table_pb2 as pb
from facedown.wire.games import read_view
from tests.support.api import ADMIN_TOKEN, Seated, kinds, new_id, next_update, refused


def sha256(data):
    return hashlib.sha256(data).digest()


async def test_games_are_described_with_their_options(api):
    games = {game.name: game for game in (await api.call("DescribeGames")).games}

    assert set(games) == {"cockroach", "cosmic"}
    cockroach = games["cockroach"]
    assert (cockroach.min_seats, cockroach.max_seats) == (3, 12)
    assert cockroach.default_options.cockroach.losing_count == 4
    assert cockroach.options_schema["properties"]["losing_count"]["maximum"] == 8
    assert cockroach.presets[0].options.cockroach.deck == "creatures"
    assert len(games["cosmic"].glossary) == 26 + 15


async def test_described_options_and_presets_make_tables_as_they_are(api):
    for game in (await api.call("DescribeGames")).games:
        for options in (game.default_options, *(preset.options for preset in game.presets)):
            made = await api.call("CreateTable", game=game.name, seats=game.max_seats, options=options)
            assert made.table.options == options


async def test_options_override_the_preset(api):
    options = {"cockroach": {"lead": "clockwise"}}
    made = await api.call("CreateTable", game="cockroach", seats=3, preset="boxed", options=options)
    chosen = made.table.options.cockroach
    assert (chosen.deck, chosen.lead, chosen.empty_hand) == ("creatures", "clockwise", "lose")


async def test_the_lobby_pages_through_listed_tables_with_a_free_seat(api):
    listed = [(await api.table(joining=1, listed=True)).id for _ in range(7)]
    hidden = [(await api.table(joining=1)).id, (await api.table(listed=True)).id]

    found, token = [], ""
    for size in (3, 3, 1):
        page = await api.call("ListTables", page_size=3, page_token=token)
        assert len(page.tables) == size
        found += page.tables
        token = page.next_page_token

    assert not token and sorted(table.id for table in found) == sorted(listed)
    times = [table.create_time.ToMilliseconds() for table in found]
    assert times == sorted(times, reverse=True)
    everything = await api.call("ListTables", ADMIN_TOKEN, all_live=True)
    assert {table.id for table in everything.tables} == {*listed, *hidden}
    with refused("UNAUTHENTICATED", "MISSING_TOKEN"):
        await api.call("ListTables", all_live=True)
    with refused("INVALID_ARGUMENT", "BAD_REQUEST", "page token"):
        await api.call("ListTables", page_token="²")


async def test_the_deal_comes_from_the_secret_and_every_seats_entropy(api):
    made = await api.call("CreateTable", game="cockroach", seats=3, bots=1, turn_seconds=0)
    table, entropies = Seated(made.table.id, made.owner_token, {}), {"p1": b"1" * 16, "p2": b"2" * 64}
    with refused("FAILED_PRECONDITION", "WRONG_COMMITMENT"):
        await api.join(table, entropy_hash=sha256(entropies["p1"]), commitment=bytes(32))
    with refused("INVALID_ARGUMENT", "BAD_REQUEST", "32 bytes"):
        await api.join(table, entropy_hash=b"short")
    await api.join(table, entropy_hash=sha256(entropies["p1"]), commitment=made.table.commitment)
    with refused("FAILED_PRECONDITION", "WRONG_STATE", "once the table is full"):
        await api.as_seat("RevealEntropy", table, "p1", entropy=entropies["p1"])
    joined = await api.join(table, entropy_hash=sha256(entropies["p2"]))
    assert joined.table.state == pb.TABLE_STATE_REVEALING
    with refused("INVALID_ARGUMENT", "WRONG_ENTROPY"):
        await api.as_seat("RevealEntropy", table, "p1", entropy=entropies["p2"])

    await api.as_seat("RevealEntropy", table, "p1", entropy=entropies["p1"])
    # Or a newcomer could choose its entropy knowing that of p1.
    with refused("FAILED_PRECONDITION", "TABLE_FULL"):
        await api.call("RemovePlayer", table.owner, table_id=table.id, seat="p2")
    assert not (await api.now(table, "p1")).HasField("view")
    await api.as_seat("RevealEntropy", table, "p2", entropy=entropies["p2"])
    dealt = await api.now(table, "p1")
    assert not dealt.table.secret
    await api.call("CloseTable", table.owner, table_id=table.id)

    secret = (await api.now(table)).table.secret
    assert sha256(secret) == made.table.commitment
    seed = hmac.digest(
        secret, b"seed\0" + b"\x10" + entropies["p1"] + b"\x40" + entropies["p2"] + b"\0", "sha256"
    )
    game = GAMES["cockroach"](3, GAMES["cockroach"].read_options({}), Generator(seed))
    game.start()
    assert read_view(dealt.view)["hand"] == game.view("p1")["hand"]


async def test_each_event_is_versioned_and_chained_with_a_salted_hash(api, store):
    table = await api.finished_table(options={"cockroach": {"losing_count": 2}})
    history = await api.history(table)
    stored = [fields[b"event"] for _, fields in store.xrange(stream_key(table.id, "log"))]

    head = bytes(32)
    for update, event in zip(history, stored, strict=True):
        head = hmac.digest(history[-1].table.secret, b"chain\0" + head + event, "sha256")
        assert update.hash == head
        assert {"v": 1, "seq": update.seq, "at": update.time.ToMilliseconds()}.items() <= json.loads(
            event
        ).items()
    assert json.loads(stored[-1])["result"] == {"loser": history[-1].view.cockroach.loser}
    assert not any(history[-1].table.secret in update.SerializeToString() for update in history[:-1])


async def test_the_owner_removes_a_player_and_fills_the_table_with_bots(api):
    table = await api.table(seats=4, joining=2)
    removed = api.as_seat("Watch", table, "p2")
    await next_update(removed)

    await api.call("RemovePlayer", table.owner, table_id=table.id, seat="p2")
    await api.call("FillWithBots", table.owner, table_id=table.id, bot="random")

    assert kinds([await next_update(removed)]) == ["removed"]
    with refused("UNAUTHENTICATED", "WRONG_TOKEN"):
        await removed.read()
    now = await api.now(table, "p1")
    assert [player.bot for player in now.table.players] == ["", "random", "random", "random"]
    assert now.prompt.id
    with refused("FAILED_PRECONDITION", "TABLE_FULL"):
        await api.call("FillWithBots", table.owner, table_id=table.id)


async def test_leaving_an_open_table_frees_the_seat(api):
    table = await api.table(joining=2)
    left = await api.as_seat("LeaveTable", table, "p1", request_id="bye")
    assert await api.as_seat("LeaveTable", table, "p1", request_id="bye") == left
    with refused("UNAUTHENTICATED", "WRONG_TOKEN"):
        await api.now(table, "p1")
    assert (await api.join(table)).seat == "p1"


async def test_a_reissued_token_ends_the_old_one_on_every_worker_in_public(start_worker):
    first, second = await start_worker(), await start_worker()
    table = await first.table()
    old = second.as_seat("Watch", table, "p1")
    before = await next_update(old)
    reissue = {"table_id": table.id, "seat": "p1", "request_id": new_id()}

    reissued = await first.call("ReissueToken", table.owner, **reissue)

    with refused("UNAUTHENTICATED", "WRONG_TOKEN"):
        await second.as_seat("Act", table, "p1", prompt_id=before.prompt.id, text=before.prompt.default_move)
    told = await next_update(old)
    assert kinds([told]) == ["reissued"] and (told.view, told.prompt) == (before.view, before.prompt)
    with refused("UNAUTHENTICATED", "WRONG_TOKEN"):
        await old.read()
    assert await second.call("ReissueToken", table.owner, **reissue) == reissued
    table.tokens["p1"] = reissued.token
    assert (await second.now(table, "p1")).view == before.view
    await second.act(table, "p1")


async def test_only_a_persons_seat_can_be_reissued(api):
    table = await api.table(bots=1, joining=1)
    for seat, words in (("p3", "is a bot"), ("p2", "Nobody"), ("", "Nobody")):
        with refused("INVALID_ARGUMENT", "BAD_REQUEST", words):
            await api.call("ReissueToken", table.owner, table_id=table.id, seat=seat)


async def test_a_rematch_is_one_table_for_all_who_ask(api):
    table = await api.table(bots=1, preset="boxed")
    with refused("FAILED_PRECONDITION", "WRONG_STATE"):
        await api.as_seat("Rematch", table, "p1")
    await api.call("CloseTable", ADMIN_TOKEN, table_id=table.id)

    asked = [
        await api.call("Rematch", token, table_id=table.id) for token in (*table.tokens.values(), table.owner)
    ]

    old, new = (await api.now(table)).table, asked[0].table
    assert all(each.table == new for each in asked)
    assert [bool(each.owner_token) for each in asked] == [False, False, True]
    assert (new.options, new.state) == (old.options, pb.TABLE_STATE_OPEN) and new.commitment != old.commitment
    assert [bool(player.bot) for player in new.players] == [False, False, True]
    await api.call("FillWithBots", asked[-1].owner_token, table_id=new.id)


async def test_health_and_reflection(api):
    check = health_pb2.HealthCheckRequest(service="facedown.v1.TableService")
    assert (
        await health_pb2_grpc.HealthStub(api.channel).Check(check)
    ).status == health_pb2.HealthCheckResponse.SERVING
    ask = reflection_pb2.ServerReflectionRequest(list_services="")
    answer = await reflection_pb2_grpc.ServerReflectionStub(api.channel).ServerReflectionInfo([ask]).read()
    assert "facedown.v1.TableService" in [service.name for service in answer.list_services_response.service]
