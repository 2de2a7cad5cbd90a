"""Results newest first: all of a game's or one player's, and several games' as one list."""

import asyncio
import heapq
import re
from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

from facedown.club.results.entries import Result
from facedown.club.results.stream import Results, stream_of
from facedown.table.refusals import Refusal


class Found(NamedTuple):
    seq: int
    result: Result
    voided: bool = False


async def newest(
    results: Results, tops: Mapping[str, int | None], player_id: str, most: int
) -> tuple[list[Found], dict[str, int]]:
    """A page, and the `tops` of the next: for each game with more, the number of its newest result."""
    lists = [await _of_game(results, game, top, player_id, most + 1) for game, top in tops.items()]
    merged = heapq.merge(*lists, key=lambda found: found.result.at, reverse=True)
    page, voided = list(islice(merged, most)), set[str]()
    for game in tops:
        voided |= await results.voided_among(
            game, [each.result.table for each in page if each.result.game == game]
        )
    rest = {found.result.game: found.seq for found in reversed(list(merged))}
    return [found._replace(voided=found.result.table in voided) for found in page], rest


def page_token(tops: Mapping[str, int]) -> str:
    return ",".join(f"{game}:{seq}" for game, seq in tops.items())


def tops_of(token: str, games: list[str]) -> dict[str, int | None]:
    """With no token, each game's newest."""
    if not token:
        return dict.fromkeys(games)
    tops: dict[str, int | None] = {}
    for part in token.split(","):
        if not (found := re.fullmatch(r"(.+):([1-9][0-9]{0,14})", part)) or found[1] not in games:
            raise Refusal("BAD_REQUEST", "That page token is not one that this list gave.")
        tops[found[1]] = int(found[2])
    return tops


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
