"""What the club's calls look up: games by name, and players by id."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

import structlog

from facedown.engine import BadSetup
from facedown.engine.games import game_named
from facedown.players.directory import Directory
from facedown.players.messages import profile
from facedown.table.refusals import BrokenLog, Refusal
from facedown.v1.player_service_pb2 import Profile

logger = structlog.get_logger()


def known_game(name: str) -> str:
    try:
        return game_named(name).name
    except BadSetup as fault:
        raise Refusal("BAD_OPTIONS", str(fault)) from None


async def profiles(directory: Directory, player_ids: Iterable[str]) -> dict[str, Profile]:
    """As they are now. A player whose stream is damaged or missing has no name, and hides no other."""

    async def read(player_id: str) -> Profile:
        with suppress(BrokenLog):
            if state := await directory.cache.read(player_id):
                return profile(player_id, state)
        return Profile(id=player_id)

    return {each.id: each for each in await asyncio.gather(*map(read, set(player_ids)))}


@contextmanager
def reading_results() -> Iterator[None]:
    try:
        yield
    except BrokenLog as fault:
        logger.error("a stream of results is damaged", event_seq=fault.seq, see="facedown rebuild")
        raise Refusal("INTERNAL", f"Entry {fault.seq} of the results is damaged in the store.") from None
