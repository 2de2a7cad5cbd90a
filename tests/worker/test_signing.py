"""Seats with keys."""

import json

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from facedown.worker import table_calls
from tests.support.api import kinds, new_id, refused
from tests.support.audit_calls import export
from tests.support.scribe import verdict_of
from tests.support.signers import public, signature

KEY, OTHER_KEY = (Ed25519PrivateKey.from_private_bytes(bytes([n]) * 32) for n in (1, 2))


@pytest.fixture
async def table(api):
    """p1 has a key, and is asked first."""
    table = await api.table(joining=0)
    for key in (public(KEY), b"", b""):
        await api.join(table, public_key=key)
    return table


async def signed(api, table, key=KEY, spell=str):
    prompt = (await api.now(table, "p1")).prompt
    text = spell(prompt.default_move)
    return {
        "prompt_id": prompt.id,
        "text": text,
        "signature": signature(key, table.id, "p1", prompt.asked_hash, text),
    }


def wrong_signature():
    return refused("INVALID_ARGUMENT", "WRONG_SIGNATURE")


async def test_only_a_seat_with_a_key_is_sent_the_hash_that_asked(api, table):
    asked = await api.now(table, "p1")
    assert asked.prompt.asked_hash == asked.hash and asked.table.players[0].public_key == public(KEY)
    await api.as_seat("Act", table, "p1", **await signed(api, table))
    answering = await api.now(table, (await api.now(table)).waiting[0].seat)
    assert answering.prompt.id and not answering.prompt.asked_hash


async def test_any_move_but_a_rightly_signed_one_is_refused(api, table):
    right, before = await signed(api, table), await api.now(table, "p1")
    for wrong in (
        right | {"signature": b""},
        right | {"signature": right["signature"][:63]},
        right | {"text": right["text"].upper()},
        right | {"signature": signature(KEY, table.id, "p1", bytes(32), right["text"])},
        right | {"signature": signature(KEY, "a" * 24, "p1", before.hash, right["text"])},
        await signed(api, table, OTHER_KEY),
        {
            "prompt_id": right["prompt_id"],
            "move": before.prompt.structured_default,
            "signature": right["signature"],
        },
    ):
        with wrong_signature():
            await api.as_seat("Act", table, "p1", **wrong)
    assert (await api.as_seat("Act", table, "p1", **right)).seq == before.seq + 1


async def test_a_seat_without_a_key_cannot_sign(api):
    table = await api.table()
    with wrong_signature():
        await api.as_seat("Act", table, "p1", **await signed(api, table))


async def test_the_record_has_the_signature_and_nobody_sees_it_before(api, table):
    move = await signed(api, table, spell=str.upper)
    await api.as_seat("Act", table, "p1", **move)
    shown = b"".join(
        [
            update.SerializeToString()
            for seat in (None, "p2", "p3")
            for update in await api.history(table, seat)
        ]
    )
    assert move["signature"] not in shown and move["signature"].hex().encode() not in shown

    await api.call("CloseTable", table.owner, table_id=table.id)
    record = await export(api, table, table.tokens["p2"])

    action = json.loads(json.loads(record.splitlines()[5])["event"])["action"]
    assert (action["sent"], action["signature"]) == (move["text"], move["signature"].hex())
    assert [(each.kind, each.seats) for each in verdict_of(record).remarks] == [("unsigned", ["p2", "p3"])]


async def test_a_signed_move_is_retried_like_any_other(api, table):
    move = await signed(api, table) | {"request_id": new_id()}
    assert await api.as_seat("Act", table, "p1", **move) == await api.as_seat("Act", table, "p1", **move)


async def test_a_new_key_ends_the_old_one_in_public(api, table):
    for _ in range(2):
        await api.as_seat("SetKey", table, "p1", public_key=public(OTHER_KEY))

    with wrong_signature():
        await api.as_seat("Act", table, "p1", **await signed(api, table))
    await api.as_seat("Act", table, "p1", **await signed(api, table, OTHER_KEY))
    assert kinds(await api.history(table)).count("rekeyed") == 1


async def test_a_device_that_cannot_sign_plays_on_with_no_key(api, table):
    await api.as_seat("SetKey", table, "p1")
    await api.act(table, "p1")


async def test_keys_change_only_so_often(api, table, monkeypatch):
    monkeypatch.setattr(table_calls, "MOST_REKEYS", 1)
    await api.as_seat("SetKey", table, "p1")
    with refused("RESOURCE_EXHAUSTED", "LIMIT_REACHED"):
        await api.as_seat("SetKey", table, "p1", public_key=public(KEY))


async def test_a_seat_with_a_key_cannot_be_taken_over(api, table):
    with refused("PERMISSION_DENIED", "NOT_ALLOWED"):
        await api.call("ReissueToken", table.owner, table_id=table.id, seat="p1")


@pytest.mark.parametrize(
    "key",
    [b"short", bytes([1]) + bytes(31), bytes(32), (2**255 - 19 + 1).to_bytes(32, "little")],
    ids=["short", "the identity", "of order 4", "not canonical"],
)
async def test_a_weak_key_is_refused(api, key):
    table = await api.table(joining=1)
    for call in (api.join(table, public_key=key), api.as_seat("SetKey", table, "p1", public_key=key)):
        with refused("INVALID_ARGUMENT", "BAD_REQUEST", "public key"):
            await call
