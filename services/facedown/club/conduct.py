"""Who may be seated, and with whom."""

import asyncio
from collections.abc import Iterable
from itertools import islice

from facedown.players.directory import Conduct, Directory
from facedown.table.refusals import BrokenLog

AT_ONCE = 100


async def conduct(directory: Directory, player_ids: Iterable[str], max_age: float) -> dict[str, Conduct]:
    """As it was at most `max_age` seconds ago. A player whose stream is damaged may not play."""

    async def read(player_id: str) -> Conduct:
        try:
            return await directory.conduct(player_id, max_age)
        except BrokenLog:
            return Conduct(player_id, may_play=False)

    found, rest = [], iter(player_ids)
    while some := list(islice(rest, AT_ONCE)):
        found += await asyncio.gather(*map(read, some))
    return {each.player_id: each for each in found}
