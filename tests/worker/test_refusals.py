"""Bad input gets its status and a sentence, appends nothing and reveals nothing."""

import grpc
import pytest
from google.rpc import error_details_pb2, status_pb2

from facedown.engine.cockroach.cards import RANKS
from facedown.v1 import table_service_pb2 as pb
from facedown.wire.games import read_view
from tests.support.api import ADMIN_TOKEN, new_id, next_update, refused


@pytest.fixture
async def table(api):
    """Twelve seats, so that p1 has nine cards and must lack some rank. No test here may add to its log."""
    table = await api.table(seats=12)
    table.before = await api.now(table, "p1")
    yield table
    assert await api.now(table, "p1") == table.before


def shard_keys(store):
    """The host's own keys are written in the background."""
    return {key for key in store.keys("*") if not key.startswith(b"fd:{host}:")}


@pytest.mark.parametrize("table_id", ["", "nope", "a" * 24, "{00}:live", "\n"])
async def test_an_unknown_table(api, store, table_id):
    keys = shard_keys(store)
    for method in ("GetTable", "JoinTable", "Act", "GetHistory", "CloseTable"):
        with refused("NOT_FOUND", "UNKNOWN_TABLE", "no table"):
            await api.call(method, "token", table_id=table_id)
    with refused("NOT_FOUND", "UNKNOWN_TABLE"):
        await api.call("Watch", table_id=table_id).read()
    assert shard_keys(store) == keys


async def test_a_missing_or_wrong_token(api, table):
    move = {
        "table_id": table.id,
        "prompt_id": table.before.prompt.id,
        "text": table.before.prompt.default_move,
    }
    with refused("UNAUTHENTICATED", "MISSING_TOKEN", "a seat's token"):
        await api.call("Act", **move)
    with refused("UNAUTHENTICATED", "WRONG_TOKEN", "not one of this table's"):
        await api.call("Act", "guess", **move)
    with refused("UNAUTHENTICATED", "WRONG_TOKEN", "Bearer"):
        await api.stub.Act(pb.ActRequest(**move), metadata=[("authorization", table.tokens["p1"])])
    for token in (table.owner, ADMIN_TOKEN):
        with refused("PERMISSION_DENIED", "NOT_ALLOWED"):
            await api.call("Act", token, **move)


async def test_the_owner_and_the_admin_watch_as_spectators(api, table):
    spectator = await api.now(table)
    assert not spectator.view.cockroach.hand and not spectator.HasField("prompt")
    for token in (table.owner, ADMIN_TOKEN):
        assert await next_update(api.call("Watch", token, table_id=table.id)) == spectator


async def test_another_seats_prompt(api, table):
    with refused("PERMISSION_DENIED", "NOT_YOUR_PROMPT", "for p1, and you are p2"):
        await api.as_seat("Act", table, "p2", prompt_id=table.before.prompt.id, text="accept")


async def test_a_stale_prompt(api):
    table = await api.table()
    prompt = (await api.now(table, "p1")).prompt
    head = await api.act(table, "p1")
    with refused("FAILED_PRECONDITION", "STALE_PROMPT", "no longer open"):
        await api.as_seat("Act", table, "p1", prompt_id=prompt.id, text=prompt.default_move)
    with refused("INVALID_ARGUMENT", "BAD_REQUEST", "id of the prompt"):
        await api.as_seat("Act", table, "p1", text=prompt.default_move)
    assert (await api.now(table)).hash == head.hash


async def test_a_card_not_held(api, table):
    absent = next(rank for rank in RANKS if rank not in read_view(table.before.view)["hand"])
    with refused("INVALID_ARGUMENT", "ILLEGAL_MOVE", "holds"):
        await api.act(table, "p1", f"offer p2 {absent} as 7")


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ({}, "empty"),
        ({"text": "ofer p2 K as 7"}, "Did you mean 'offer'"),
        ({"text": "offer p2"}, "missing"),
        ({"text": "x" * 100_000}, "at most"),
        ({"move": {"verb": "shout"}}, "'shout'"),
        ({"move": {"verb": "offer", "values": [{"slot": "target", "amount": 2}]}}, "target"),
        ({"move": {"verb": "offer", "values": [{"slot": "target"}, {"slot": "target"}]}}, "twice"),
        (
            {"move": {"verb": "offer", "values": [{"slot": "target", "picks": ["p2"], "amount": 2}]}},
            "only one",
        ),
    ],
)
async def test_a_malformed_move(api, table, answer, words):
    with refused("INVALID_ARGUMENT", "MALFORMED_MOVE", words):
        await api.as_seat("Act", table, "p1", prompt_id=table.before.prompt.id, **answer)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"game": "chess"}, "no game 'chess'"),
        ({"seats": 2}, "3 to 12 seats"),
        ({"seats": 4_000_000_000}, "3 to 12 seats"),
        ({"bots": 4}, "cannot take 4 bots"),
        ({"bot": "genius"}, "no bot 'genius'"),
        ({"preset": "tinned"}, "no preset 'tinned'"),
        ({"options": {"cockroach": {"losing_count": 9}}}, "losing_count"),
        ({"options": {"cockroach": {"losing_count": 0}}}, "losing_count"),
        ({"options": {"cockroach": {"deck": "tarot"}}}, "deck"),
        ({"options": {"cosmic": {}}}, "options are for cosmic"),
        ({"turn_seconds": 10**9}, "at most"),
        ({"bot_millis": 10**9}, "at most"),
    ],
)
async def test_bad_options(api, store, fields, words):
    keys = shard_keys(store)
    with refused("INVALID_ARGUMENT", "BAD_OPTIONS", words):
        await api.call("CreateTable", **{"game": "cockroach", "seats": 3, "request_id": new_id()} | fields)
    assert shard_keys(store) == keys


async def test_a_move_before_the_start_or_after_the_end(api):
    table = await api.table(joining=1)
    with refused("FAILED_PRECONDITION", "WRONG_STATE", "more players"):
        await api.as_seat("Act", table, "p1", prompt_id="any", text="accept")
    await api.call("CloseTable", table.owner, table_id=table.id)
    with refused("FAILED_PRECONDITION", "TABLE_ENDED", "closed"):
        await api.as_seat("Act", table, "p1", prompt_id="any", text="accept")


async def test_bytes_that_are_no_request(api):
    with refused("INVALID_ARGUMENT", "BAD_REQUEST"):
        await api.channel.unary_unary("/facedown.v1.TableService/Act")(b"\xff\xff\xff")


async def test_an_error_carries_its_reason_as_google_rpc_details(api):
    with pytest.raises(grpc.aio.AioRpcError) as caught:
        await api.call("GetTable", table_id="nope")
    status = status_pb2.Status.FromString(caught.value.trailing_metadata()["grpc-status-details-bin"])
    info = error_details_pb2.ErrorInfo()
    assert status.details[0].Unpack(info)
    assert (status.code, status.message) == (5, caught.value.details())
    assert (info.reason, info.domain) == ("UNKNOWN_TABLE", "facedown")
