"""PlayerService over a test's channel."""

import asyncio
import json

from facedown.v1 import player_service_pb2 as pb
from facedown.v1.player_service_pb2_grpc import PlayerServiceStub
from tests.support.api import ADMIN_TOKEN, bearer, eventually, outcome, refused
from tests.support.scribe import SHORT


def player_call(api, method, token="", player="", **fields):
    """`token` goes in the header authorization, and `player` in facedown-player."""
    metadata = bearer(token) + [("facedown-player", player)] * bool(player)
    request = getattr(pb, f"{method}Request")(**fields)
    return getattr(PlayerServiceStub(api.channel), method)(request, metadata=metadata)


def new_player(api, name="Ann", **fields):
    return player_call(api, "CreatePlayer", name=name, **fields)


async def new_players(api):
    return [await new_player(api, name) for name in ("Annabel", "Boris", "Cyril")]


async def second_device(api, token):
    """Another token of the same player."""
    code = (await player_call(api, "CreateLinkCode", token)).link_code
    return (await player_call(api, "SignIn", link_code=code)).token


def wrong(words=""):
    return refused("UNAUTHENTICATED", "WRONG_TOKEN", words)


async def who(api, token):
    """The id of the token's player, or the reason of the refusal."""
    found = await outcome(player_call(api, "GetPlayer", token))
    return found if isinstance(found, str) else found.player.id


def stored_bytes(store):
    """Every key and value in a Redis, with what a stream has only flagged as deleted."""
    store.config_set("rdbcompression", "no")
    return b"\n".join(key + b" " + (store.dump(key) or b"") for key in store.scan_iter())


async def erased(api, player_id):
    """Waits until a deleted player's erasure has finished."""

    async def is_erased():
        found = await player_call(api, "GetPlayer", ADMIN_TOKEN, player_id=player_id)
        return found.player.deleted and not found.details.erasing

    await eventually(is_erased)


async def exported(api, token, **fields):
    """Every line of ExportPlayer."""
    pages = [await player_call(api, "ExportPlayer", token, **fields)]
    while page_token := pages[-1].next_page_token:
        pages.append(await player_call(api, "ExportPlayer", token, page_token=page_token, **fields))
    return [json.loads(line) for page in pages for line in page.lines.splitlines()]


async def table_of(api, *players, **fields):
    """A table of Cockroach Poker that the first player owns and at which all sit. Two leave a seat free."""
    options = {"cockroach": SHORT["cockroach"]}
    table = await api.table(joining=0, options=options, token=players[0].token, **fields)
    for player in players:
        await api.join(table, token=player.token)
    return table


def play_out(api, table):
    return asyncio.gather(*(api.play_out(table, seat, seed) for seed, seat in enumerate(table.tokens)))
