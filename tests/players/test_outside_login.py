"""Signing in by a provider's JWT, and linking a guest to its account."""

import asyncio
import base64
import json
import time

import jwt
import pytest
from prometheus_client import REGISTRY

from facedown.host.worker import CannotStart
from facedown.players import provider_keys
from facedown.players.cache import PlayerCache
from facedown.store.node import unavailable
from tests.support.api import eventually, new_id, outcome, refused
from tests.support.player_calls import new_player, player_call, stored_bytes, who, wrong
from tests.support.provider import CLIENT_ID, Provider


@pytest.fixture
async def api(start_worker, provider, monkeypatch):
    monkeypatch.setattr(provider_keys, "BETWEEN_READS", 0)
    return await start_worker(**provider.settings)


def sign_in(api, token, guest="", **fields):
    return player_call(api, "SignIn", guest, jwt=token, **fields)


def provider_unavailable():
    return refused("UNAVAILABLE", "PROVIDER_UNAVAILABLE")


async def test_an_account_is_one_player_on_every_worker_even_without_guests(api, start_worker, provider):
    workers = [api, await start_worker(guests=False, **provider.settings)]
    ways = await player_call(workers[1], "DescribeSignIn")
    assert (ways.outside_login.issuer, ways.outside_login.client_id) == (provider.issuer, CLIENT_ID)

    devices = await asyncio.gather(*(sign_in(each, provider.token(name="Ann")) for each in workers * 3))
    [player_id] = {await who(api, each.token) for each in devices}
    found = await player_call(api, "GetPlayer", devices[0].token)
    assert (found.player.id, found.player.name, found.details.linked) == (player_id, "Ann", True)
    assert [each.method for each in found.details.devices] == ["jwt"] * 6
    assert (await sign_in(api, provider.token("bo", name="Ann"))).player.id != player_id
    with refused("FAILED_PRECONDITION", "WRONG_STATE"):
        await player_call(api, "ReplaceRecoveryCode", devices[0].token)


async def test_the_same_subject_of_another_issuer_is_another_player(api, start_worker, provider):
    with Provider() as other:
        there = await sign_in(await start_worker(**other.settings), other.token("ann"))
    assert (await sign_in(api, provider.token("ann"))).player.id != there.player.id


async def test_the_first_sign_in_names_the_player_and_redis_holds_no_other_claim(api, provider, store):
    for claims, asked, name in (
        ({"name": "Ann Lee", "nickname": "Annie"}, "", "Annie"),
        ({"name": "Ann Lee"}, "Queen", "Queen"),
        ({"name": "\x1b[2J", "preferred_username": "ann\nlee"}, "", "ann lee"),
        ({"name": "x" * 99}, "", "x" * 40),
        ({"name": ["Ann"], "email": "ann@example.org"}, "", "Player"),
    ):
        subject = f"subject-{new_id()}"
        assert (await sign_in(api, provider.token(subject, **claims), name=asked)).player.name == name
        assert (await sign_in(api, provider.token(subject, name="Later"), name="Later")).player.name == name
    assert not [each for each in (b"subject-", b"example.org", b"Ann Lee") if each in stored_bytes(store)]


async def test_a_jwt_that_is_not_valid_is_refused_with_the_reason(api, provider):
    def encoded(text):
        return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")

    now, good = int(time.time()), provider.token()
    claims, header = jwt.decode(good, options={"verify_signature": False}), jwt.get_unverified_header(good)
    with Provider() as stranger:
        foreign = [stranger.token(headers=each, **claims) for each in (None, {}, header)]
    not_signed = [
        *foreign,
        jwt.encode(claims, None, "none", {"kid": header["kid"]}),
        jwt.encode(claims, provider.jwks()["keys"][0]["x"], "HS256", {"kid": header["kid"]}),
        good.replace(good.split(".")[1], encoded(json.dumps(claims | {"sub": "bo"}))),
    ]
    malformed = ["", "é", "a.b.c", f"{encoded('[' * 9000)}.e30.", encoded('{"kid":[]}') + ".e30."]
    for words, tokens in {
        "has expired": [provider.token(exp=now - 60)],
        "not valid yet": [provider.token(nbf=now + 600)],
        "another audience": [provider.token(aud="other"), provider.token(aud=[f"{CLIENT_ID}-2"])],
        "another issuer": [provider.token(iss=provider.issuer[:-1])],
        "lacks": [provider.token(**{claim: None}) for claim in ("iss", "sub", "aud", "exp")],
        "no subject": [provider.token(sub="")],
        "not signed": not_signed,
        "malformed": [*malformed, provider.token(sub=7), provider.token(exp="soon")],
    }.items():
        for token in tokens:
            with wrong(words):
                await sign_in(api, token)
    with refused("INVALID_ARGUMENT", "BAD_REQUEST"):
        await sign_in(api, "x" * 16_385)
    await sign_in(api, provider.token(aud=["other", CLIENT_ID], headers={}))


async def test_a_retry_gives_the_same_token_until_it_has_ended(api, provider):
    request_id = new_id()
    first = await sign_in(api, provider.token(), request_id=request_id)
    assert await sign_in(api, provider.token(), request_id=request_id) == first
    await player_call(api, "SignOut", first.token)
    with wrong("has ended"):
        await sign_in(api, provider.token(), request_id=request_id)


async def test_linking_keeps_the_guest_and_ends_its_recovery_code(api, provider):
    made_by, linked_by = new_id(), new_id()
    ann = await new_player(api, request_id=made_by)
    linked = await sign_in(api, provider.token(name="Other"), ann.token, request_id=linked_by)
    assert linked.player == ann.player == (await sign_in(api, provider.token())).player
    assert await sign_in(api, provider.token(), ann.token, request_id=linked_by) == linked
    with wrong():
        await player_call(api, "SignIn", recovery_code=ann.recovery_code)
    assert (await new_player(api, request_id=made_by)).recovery_code == ""

    await player_call(api, "SignOut", linked.token)
    assert await who(api, ann.token) == "WRONG_TOKEN"


async def test_linking_never_merges_or_replaces(api, provider):
    guest, ann = await new_player(api), await sign_in(api, provider.token("ann"))
    for subject, token in ("ann", guest.token), ("bo", ann.token):
        with refused("FAILED_PRECONDITION", "ALREADY_LINKED"):
            await sign_in(api, provider.token(subject), token)
    with wrong():
        await sign_in(api, provider.token("bo"), guest.token[:-1])
    assert (await player_call(api, "SignIn", recovery_code=guest.recovery_code)).player == guest.player
    assert (await sign_in(api, provider.token("ann"))).player == ann.player
    assert (await sign_in(api, provider.token("bo"))).player.id not in (guest.player.id, ann.player.id)


async def test_of_links_that_race_one_wins(api, start_worker, provider):
    workers = [api, await start_worker(**provider.settings)] * 2
    guest, *guests = [await new_player(api) for _ in range(5)]
    for links in [("ann", each) for each in guests], [(subject, guest) for subject in "wxyz"]:
        calls = (
            outcome(sign_in(worker, provider.token(subject), each.token))
            for worker, (subject, each) in zip(workers, links, strict=True)
        )
        results = await asyncio.gather(*calls)
        assert results.count("ALREADY_LINKED") == 3
        for (subject, each), result in zip(links, results, strict=True):
            is_its_player = (await sign_in(api, provider.token(subject))).player == each.player
            assert is_its_player == (result != "ALREADY_LINKED")


async def test_a_link_that_stopped_halfway_is_finished_by_the_next_sign_in(api, provider, monkeypatch):
    async def fail(*_):
        raise unavailable("of a test")

    guest = await new_player(api)
    with monkeypatch.context() as patch, refused("UNAVAILABLE", "STORE_UNAVAILABLE"):
        patch.setattr(PlayerCache, "write", fail)
        await sign_in(api, provider.token(), guest.token)
    assert (await sign_in(api, provider.token())).player == guest.player


async def test_an_account_starts_anew_once_its_player_is_deleted(api, provider):
    old = await sign_in(api, provider.token())
    await player_call(api, "DeletePlayer", old.token)
    new = await sign_in(api, provider.token())
    assert new.player.id != old.player.id
    assert [await who(api, each.token) for each in (old, new)] == ["WRONG_TOKEN", new.player.id]


async def test_a_new_key_works_at_once_and_a_withdrawn_one_ends(api, provider, monkeypatch):
    old = provider.token()
    await sign_in(api, old)
    provider.rotate("RS256")
    await asyncio.gather(*(sign_in(api, each) for each in (provider.token(), old) * 3))
    assert provider.requests == ["/jwks"] * 2

    provider.rotate(keep_old=False)
    monkeypatch.setattr(provider_keys, "REFRESH_AFTER", 0)
    with wrong("not signed"):
        await sign_in(api, old)
    await sign_in(api, provider.token())


async def test_unknown_keys_do_not_make_the_host_flood_its_provider(start_worker, provider):
    api = await start_worker(**provider.settings)
    tokens = [provider.token(headers={"kid": str(number)}) for number in range(20)]
    began = time.monotonic()
    assert set(await asyncio.gather(*(outcome(sign_in(api, each)) for each in tokens))) == {"WRONG_TOKEN"}
    assert len(provider.requests) <= 1 + time.monotonic() - began


async def test_a_provider_that_is_down_stops_only_what_needs_a_new_key(api, provider, monkeypatch):
    failures = REGISTRY.get_sample_value("facedown_provider_failures_total")
    provider.is_down = True
    with provider_unavailable():
        await sign_in(api, provider.token())
    assert REGISTRY.get_sample_value("facedown_provider_failures_total") == failures + 1
    provider.is_down = False
    ann = await sign_in(api, old := provider.token())

    provider.is_down = True
    provider.rotate()
    monkeypatch.setattr(provider_keys, "REFRESH_AFTER", 0)
    await sign_in(api, old)
    with provider_unavailable():
        await sign_in(api, provider.token())
    monkeypatch.setattr(provider_keys, "KEPT_IN_OUTAGE", 0)
    with provider_unavailable():
        await sign_in(api, old)
    assert await who(api, ann.token) == ann.player.id


async def test_a_provider_that_hangs_holds_nobody_else_up(api, provider):
    async def is_asked():
        return provider.requests

    provider.answering.clear()
    waiting = sign_in(api, provider.token())
    await eventually(is_asked)
    await new_player(api)
    with provider_unavailable():
        await waiting
    provider.answering.set()

    async def signs_in():
        return await outcome(sign_in(api, provider.token())) != "PROVIDER_UNAVAILABLE"

    await eventually(signs_in)


@pytest.mark.parametrize("answer", [[], {}, {"keys": 1}, {"keys": [1]}, {"keys": [{"kty": "EC"}]}])
async def test_an_answer_that_is_no_key_set_is_an_outage(api, provider, answer):
    provider.jwks = lambda: answer
    with provider_unavailable():
        await sign_in(api, provider.token())


async def test_keys_in_a_file_are_read_again_when_they_change(start_worker, provider, tmp_path):
    file = tmp_path / "keys.json"
    file.write_text(json.dumps(provider.jwks()), "utf-8-sig")
    api = await start_worker(**provider.settings | {"jwks": str(file)})
    ann = await sign_in(api, provider.token())
    provider.rotate()
    file.write_text(json.dumps(provider.jwks()))
    assert (await sign_in(api, provider.token())).player == ann.player
    assert provider.requests == []


async def test_a_worker_does_not_start_with_half_a_provider(start_worker, provider, tmp_path):
    for name in provider.settings:
        with pytest.raises(CannotStart, match="needs all of"):
            await start_worker(**provider.settings | {name: ""})
    secret = json.dumps({"keys": [{"kty": "oct", "k": "c2VjcmV0"}]})
    for number, content in enumerate([None, "", "[1]", "null", '{"keys": [1]}', secret]):
        file = tmp_path / str(number)
        if content is not None:
            file.write_text(content)
        with pytest.raises(CannotStart, match="FACEDOWN_JWKS"):
            await start_worker(**provider.settings | {"jwks": str(file)})
