"""PlayerService over a test's channel."""

from facedown.v1 import player_service_pb2 as pb
from facedown.v1.player_service_pb2_grpc import PlayerServiceStub
from tests.support.api import bearer, outcome, refused


def player_call(api, method, token="", player="", **fields):
    """`token` goes in the header authorization, and `player` in facedown-player."""
    metadata = bearer(token) + [("facedown-player", player)] * bool(player)
    request = getattr(pb, f"{method}Request")(**fields)
    return getattr(PlayerServiceStub(api.channel), method)(request, metadata=metadata)


def new_player(api, name="Ann", **fields):
    return player_call(api, "CreatePlayer", name=name, **fields)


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
