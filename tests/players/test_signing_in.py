"""Guests, their codes and their devices."""

import asyncio
import re

import pytest

from facedown.players import fold
from tests.support.api import ADMIN_TOKEN, new_id, outcome, refused
from tests.support.player_calls import new_player, player_call, second_device, stored_bytes, who, wrong


async def test_a_guest_is_known_on_every_worker_by_either_header(api, start_worker):
    other, ann = await start_worker(), await new_player(api, "  Ann ")
    assert re.fullmatch("[a-z2-7]{24}", ann.player.id) and ann.token.startswith("fdp_")
    for sent in {"token": ann.token}, {"player": ann.token}, {"token": "fd_a-seat", "player": ann.token}:
        found = await player_call(other, "GetPlayer", **sent)
        assert (found.player, found.player.name) == (ann.player, "Ann")
        assert [(each.number, each.method, each.current) for each in found.details.devices] == [
            (1, "created", True)
        ]


async def test_others_see_a_profile_and_no_devices(api):
    ann, bo = await new_player(api), await new_player(api, "Bo")
    for token in "", bo.token:
        found = await player_call(api, "GetPlayer", token, player_id=ann.player.id)
        assert found.player == ann.player and not found.HasField("details")
    assert (await player_call(api, "GetPlayer", ADMIN_TOKEN, player_id=ann.player.id)).details.devices
    for nobody in "a" * 24, "Ann", "{x}" * 500:
        with refused("NOT_FOUND", "UNKNOWN_PLAYER"):
            await player_call(api, "GetPlayer", player_id=nobody)


@pytest.mark.parametrize(
    "method",
    [
        "CreateLinkCode",
        "ReplaceRecoveryCode",
        "GetPlayer",
        "RenamePlayer",
        "ListSeats",
        "SignOut",
        "ExportPlayer",
        "DeletePlayer",
    ],
)
async def test_a_call_needs_a_token_that_is_live(api, method):
    ann = await new_player(api)
    ended = await second_device(api, ann.token)
    await player_call(api, "SignOut", ended)
    fields = {"name": "Bo"} if method == "RenamePlayer" else {}
    expected = {"": "MISSING_TOKEN", ADMIN_TOKEN: "NOT_ALLOWED"}
    expected |= dict.fromkeys([ended, "fd_seat", "fdp_", ann.token[:-1], ann.token[:28]], "WRONG_TOKEN")
    assert {each: await outcome(player_call(api, method, each, **fields)) for each in expected} == expected


@pytest.mark.parametrize("method", ["ListSeats", "ExportPlayer", "DeletePlayer"])
async def test_only_the_admin_acts_on_another_player(api, method):
    ann, bo = await new_player(api), await new_player(api, "Bo")
    with refused("PERMISSION_DENIED", "NOT_ALLOWED"):
        await player_call(api, method, bo.token, player_id=ann.player.id)
    with refused("NOT_FOUND", "UNKNOWN_PLAYER"):
        await player_call(api, method, ADMIN_TOKEN, player_id="a" * 24)
    await player_call(api, method, ADMIN_TOKEN, player_id=ann.player.id)


async def test_a_name_is_one_visible_line_in_any_script(api):
    for name in "", " ", "\u200b", "\u3164", "x" * 41, "a\nb", "\x1b[2J", "\u202eAnn":
        with refused("INVALID_ARGUMENT", "BAD_REQUEST"):
            await new_player(api, name)
    for name in "李", "Zoë O'Neil", "محمد", "🂡", "x" * 40:
        ann = await new_player(api, name)
        assert ann.player.name == name
    await player_call(api, "RenamePlayer", ann.token, name="Bo")
    assert (await player_call(api, "GetPlayer", player_id=ann.player.id)).player.name == "Bo"
    with refused("INVALID_ARGUMENT", "BAD_REQUEST"):
        await player_call(api, "RenamePlayer", ann.token, name="\u200b")


async def test_a_retried_creation_gives_the_same_until_that_has_ended(api, start_worker):
    workers, request_id = [api, await start_worker()], new_id()
    first, *rest = await asyncio.gather(*(new_player(each, request_id=request_id) for each in workers * 2))
    assert rest == [first] * 3
    with refused("ALREADY_EXISTS", "REQUEST_ID_REUSED"):
        await new_player(api, "Bo", request_id=request_id)
    with refused("INVALID_ARGUMENT", "BAD_REQUEST", "16 random"):
        await new_player(api, request_id="short")

    await player_call(api, "ReplaceRecoveryCode", first.token)
    again = await new_player(api, request_id=request_id)
    assert (again.token, again.recovery_code) == (first.token, "")
    await player_call(api, "SignOut", first.token)
    with wrong("has ended"):
        await new_player(api, request_id=request_id)


async def test_a_guest_knows_its_recovery_code_once_it_has_replaced_or_used_it(api):
    ann, bo, cy = guests = [await new_player(api) for _ in range(3)]
    await player_call(api, "ReplaceRecoveryCode", ann.token)
    await player_call(api, "SignIn", recovery_code=bo.recovery_code)
    await player_call(api, "SignIn", link_code=(await player_call(api, "CreateLinkCode", cy.token)).link_code)
    found = [await player_call(api, "GetPlayer", each.token) for each in guests]
    assert [each.details.knows_recovery_code for each in found] == [True, True, False]


async def test_a_recovery_code_signs_in_however_it_is_typed_until_it_is_replaced(api):
    ann = await new_player(api)
    code = ann.recovery_code
    typed = [code, code.upper(), code.replace("-", ""), f" {code.replace('-', ' ')}\n"]
    tokens = {(await player_call(api, "SignIn", recovery_code=each)).token for each in typed}
    assert [await who(api, token) for token in tokens - {ann.token}] == [ann.player.id] * 4

    request_id = new_id()
    new = (await player_call(api, "ReplaceRecoveryCode", ann.token, request_id=request_id)).recovery_code
    for bad in code, new[:-1], ann.player.id, "", "é" * 24:
        with wrong("recovery code"):
            await player_call(api, "SignIn", recovery_code=bad)
    assert (await player_call(api, "SignIn", recovery_code=new)).player == ann.player
    await player_call(api, "ReplaceRecoveryCode", ann.token)
    with refused("FAILED_PRECONDITION", "WRONG_STATE", "has ended"):
        await player_call(api, "ReplaceRecoveryCode", ann.token, request_id=request_id)


async def test_a_link_code_signs_in_one_device_and_its_retry(api, start_worker):
    workers, ann, asked = [api, await start_worker()], await new_player(api), new_id()
    made = await player_call(api, "CreateLinkCode", ann.token, request_id=asked)
    assert re.fullmatch(r"([0-9A-HJKMNP-TV-Z]{4}-?){3}", made.link_code)
    assert 600 <= made.expire_time.seconds - ann.player.create_time.seconds < 900
    assert await player_call(workers[1], "CreateLinkCode", ann.token, request_id=asked) == made

    typed = made.link_code.lower().replace("0", "o").replace("1", "l").replace("-", " ")
    tries = [(worker, new_id()) for worker in workers * 3]

    def use_all():
        calls = (player_call(each, "SignIn", link_code=typed, request_id=id_) for each, id_ in tries)
        return asyncio.gather(*map(outcome, calls))

    results = await use_all()
    assert results.count("WRONG_TOKEN") == 5 and await use_all() == results
    with refused("FAILED_PRECONDITION", "WRONG_STATE", "has ended"):
        await player_call(api, "CreateLinkCode", ann.token, request_id=asked)

    [token] = [result.token for result in results if result != "WRONG_TOKEN"]
    assert await who(api, token) == ann.player.id
    await player_call(api, "SignOut", token)
    assert await use_all() == ["WRONG_TOKEN"] * 6


async def test_a_link_code_ends_with_time(api, monkeypatch):
    ann = await new_player(api)
    made = await player_call(api, "CreateLinkCode", ann.token)
    link_code = fold.Player.link_code
    monkeypatch.setattr(
        fold.Player, "link_code", lambda self, hash_, now: link_code(self, hash_, now + 600_000)
    )
    with wrong("ten minutes"):
        await player_call(api, "SignIn", link_code=made.link_code)


async def test_signing_out_ends_this_device_and_its_link_codes(api, start_worker):
    other, ann, request_id = await start_worker(), await new_player(api), new_id()
    phone = await second_device(other, ann.token)
    own, phones = [(await player_call(api, "CreateLinkCode", each)).link_code for each in (ann.token, phone)]
    for _ in range(2):
        await player_call(api, "SignOut", ann.token, request_id=request_id)
    assert [await who(other, each) for each in (ann.token, phone)] == ["WRONG_TOKEN", ann.player.id]
    with wrong():
        await player_call(other, "SignIn", link_code=own)
    await player_call(other, "SignIn", link_code=phones)


async def test_signing_others_out_ends_them_and_all_link_codes_once(api, start_worker):
    other, ann, request_id = await start_worker(), await new_player(api), new_id()
    phone = await second_device(other, ann.token)
    codes = [(await player_call(api, "CreateLinkCode", each)).link_code for each in (ann.token, phone)]
    await player_call(api, "SignOut", ann.token, others=True, request_id=request_id)
    assert [await who(other, each) for each in (ann.token, phone)] == [ann.player.id, "WRONG_TOKEN"]
    for code in codes:
        with wrong():
            await player_call(other, "SignIn", link_code=code)

    later = (await player_call(api, "SignIn", recovery_code=ann.recovery_code)).token
    await player_call(other, "SignOut", ann.token, others=True, request_id=request_id)
    assert await who(api, later) == ann.player.id


async def test_one_device_or_link_code_too_many_ends_the_oldest(api):
    ann = await new_player(api)
    codes = [(await player_call(api, "CreateLinkCode", ann.token)).link_code for _ in range(6)]
    with wrong():
        await player_call(api, "SignIn", link_code=codes[0])
    second = (await player_call(api, "SignIn", link_code=codes[1])).token
    for _ in range(48):
        await player_call(api, "SignIn", recovery_code=ann.recovery_code)
    assert await who(api, ann.token) == ann.player.id
    await player_call(api, "SignIn", recovery_code=ann.recovery_code)
    assert [await who(api, each) for each in (ann.token, second)] == ["WRONG_TOKEN", ann.player.id]


async def test_redis_holds_no_token_code_or_request_id(api, store):
    request_id = new_id()
    ann = await new_player(api, "Annabel", request_id=request_id)
    link_code = (await player_call(api, "CreateLinkCode", ann.token)).link_code
    stored = stored_bytes(store).lower().replace(b"-", b"")
    assert b"annabel" in stored
    for secret in ann.token[28:], ann.recovery_code[28:], link_code, request_id:
        assert secret.lower().replace("-", "").encode() not in stored


async def test_a_host_without_guests_lets_only_the_admin_make_them(start_worker):
    api = await start_worker(guests=False)
    ways = await player_call(api, "DescribeSignIn")
    assert not ways.guests and not ways.HasField("outside_login")
    with refused("PERMISSION_DENIED", "NOT_ALLOWED", "no guests"):
        await new_player(api)
    with refused("PERMISSION_DENIED", "NOT_ALLOWED", "no outside log-in"):
        await player_call(api, "SignIn", jwt="a.b.c")
    with refused("INVALID_ARGUMENT", "BAD_REQUEST"):
        await player_call(api, "SignIn")
    made = await new_player(api, token=ADMIN_TOKEN)
    assert (await player_call(api, "SignIn", recovery_code=made.recovery_code)).player == made.player


async def test_rates_refuse_new_calls_but_no_retry_and_no_leaving(start_worker):
    rates = ("guests", "sign_ins", "player_writes", "player_reads", "replays")
    api, request_id = await start_worker(**{f"{rate}_per_minute": 1 for rate in rates}), new_id()
    ann = await new_player(api, request_id=request_id)
    for method, fields in (
        ("CreatePlayer", {"name": "Ann"}),
        ("SignIn", {"recovery_code": ann.recovery_code}),
        ("CreateLinkCode", {"token": ann.token}),
    ):
        first = await player_call(api, method, request_id=request_id, **fields)
        with refused("RESOURCE_EXHAUSTED", "RATE_LIMITED"):
            await player_call(api, method, **fields)
        assert await player_call(api, method, request_id=request_id, **fields) == first
    await player_call(api, "GetPlayer", ann.token)
    await player_call(api, "ListSeats", ann.token)
    for method, fields in {
        "SignIn": {"link_code": "a guess"},
        "RenamePlayer": {"name": "Bo"},
        "SignOut": {"others": True},
        **{
            each: {}
            for each in ("ReplaceRecoveryCode", "DescribeSignIn", "GetPlayer", "ListSeats", "ExportPlayer")
        },
    }.items():
        assert await outcome(player_call(api, method, ann.token, **fields)) == "RATE_LIMITED", method
    await player_call(api, "SignOut", ann.token)


async def test_the_admin_pages_through_players_and_finds_look_alikes(api):
    names = ["Ann", "Bo", "ANN", "\u0410nn", "Cy"]
    made = [await new_player(api, name) for name in names]
    await player_call(api, "RenamePlayer", made[1].token, name="ann")
    await player_call(api, "DeletePlayer", made[2].token)

    async def listed(**fields):
        found, page_token = [], ""
        while True:
            page = await player_call(
                api, "ListPlayers", ADMIN_TOKEN, page_size=2, page_token=page_token, **fields
            )
            found += page.players
            if not (page_token := page.next_page_token):
                times = [each.create_time.ToMilliseconds() for each in found]
                assert times == sorted(times, reverse=True)
                return sorted(each.name for each in found)

    assert await listed() == ["Ann", "Cy", "ann", "\u0410nn"]
    assert await listed(name="Ann") == ["Ann", "ann", "\u0410nn"]
    assert await listed(name="Bo") == []
    with refused("PERMISSION_DENIED", "NOT_ALLOWED"):
        await player_call(api, "ListPlayers", made[0].token)
    with refused("INVALID_ARGUMENT", "BAD_REQUEST"):
        await player_call(api, "ListPlayers", ADMIN_TOKEN, page_token="x")
