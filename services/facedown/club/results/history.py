"""Results newest first: all of a game's or one player's, and several games' as one list."""

import asyncio
import heapq
from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

from facedown.club.results.entries import Result
from facedown.club.results.stream import Results, stream_of


class Found(NamedTuple):
    seq: int
    result: Result


async def newest(
    results: Results, tops: Mapping[str, int | None], player_id: str, most: int
) -> tuple[list[Found], dict[str, int]]:
    """A page, and the `tops` of the next: for each game with more, the number of its newest result."""
    lists = [await _of_game(results, game, top, player_id, most + 1) for game, top in tops.items()]
    merged = heapq.merge(*lists, key=lambda found: found.result.at, reverse=True)
    page = list(islice(merged, most))
    return page, {found.result.game: found.seq for found in reversed(list(merged))}


async def _of_game(results: Results, game: str, top: int | None, player_id: str, most: int) -> list[Found]:
    stream_id = stream_of(game)
    if player_id:
        key = results.player_key(stream_id, player_id)
        [seqs] = await results.run(stream_id, ("ZREVRANGEBYSCORE", key, top or "+inf", 1, "LIMIT", 0, most))
        pages = await asyncio.gather(*(results.page(stream_id, int(seq) - 1, 1) for seq in seqs))
        return [Found(seq, item) for page in pages for seq, _, item in page if isinstance(item, Result)]
    length = await results.length(stream_id)
    found: list[Found] = []
    top = min(top or length, length)
    while top and len(found) < most:  # more than once only if voids are among them
        after = max(top - most, 0)
        page = reversed(await results.page(stream_id, after, top - after))
        found += (Found(seq, item) for seq, _, item in page if isinstance(item, Result))
        top = after
    return found[:most]
