"""The jobs that keep a game's ratings equal to the fold of its results."""

import asyncio

import structlog

from facedown.club.ratings.fold import RatingFold
from facedown.club.ratings.store import Ratings
from facedown.club.ratings.writes import REFOLDS as REFOLDS
from facedown.club.ratings.writes import Mark, RatingWrites
from facedown.club.results.entries import Numbered, Result, Void
from facedown.club.results.stream import TO_RATE
from facedown.store import queues
from facedown.store.servers import Servers

PAGE, PAGES = 200, 25  # entries in one write, and writes in one job

logger = structlog.get_logger()


class Rater:
    """Any number may work at once: a write counts only if the ratings are still those it began with."""

    def __init__(self, servers: Servers) -> None:
        self._servers, self._ratings = servers, Ratings(servers)
        self._results = self._ratings.results

    async def catch_up(self, stream_id: str) -> None:
        """Rate the new results. At a void of one that came before it, hand the stream to `refold`."""
        writes = RatingWrites(self._results, stream_id)
        for _ in range(PAGES):
            mark = await writes.mark()
            page = await self._results.page(stream_id, mark.seq, PAGE)
            if any([await self._undoes_rating(entry) for entry in page]):
                await writes.queue_refold(mark)
                break
            rated = await self._counting(page)
            players = list({each for _, result in rated for each in result.players}) if mark.seq else []
            before = dict(zip(players, await self._ratings.of_each(stream_id, players), strict=True))
            fold = RatingFold(before)
            for seq, result in rated:
                fold.add(seq, result)
            if not await writes.add(mark, page[-1] if page else None, before, fold) or len(page) < PAGE:
                break
        await queues.release(self._servers, TO_RATE, stream_id)

    async def refold_queued(self, stream_id: str) -> None:
        logger.info("ratings are folded again, after a void", stream=stream_id)
        await self.refold(stream_id, await RatingWrites(self._results, stream_id).mark())
        await queues.release(self._servers, REFOLDS, stream_id)

    async def refold(self, stream_id: str, mark: Mark | None = None) -> bool:
        """Fold all results in memory, and then replace the ratings in one step, if they are still at `mark`.

        A void that comes meanwhile lies beyond the new mark, where `catch_up` finds it.
        """
        length, last = await self._results.length(stream_id), None
        voided, fold = await self._results.voided(stream_id), RatingFold({})
        for after in range(0, length, PAGE * 5):
            page, _ = await asyncio.gather(
                self._results.lazy_page(stream_id, after, min(PAGE * 5, length - after)),
                queues.renew(self._servers, REFOLDS, stream_id),
            )
            for last in page:
                if isinstance(item := last.item, Result) and item.rated and item.table not in voided:
                    fold.add(last.seq, item)
        if last is None or last.seq != length:  # a failover has lost the stream's end
            return False
        return await RatingWrites(self._results, stream_id).replace(mark, last, fold)

    async def _undoes_rating(self, entry: Numbered) -> bool:
        if not isinstance(entry.item, Void):
            return False
        found = await self._results.of_table(entry.item.game, entry.item.table)
        return bool(found and found.seq < entry.seq and isinstance(found.item, Result) and found.item.rated)

    async def _counting(self, page: list[Numbered]) -> list[tuple[int, Result]]:
        rated = [(seq, item) for seq, _, item in page if isinstance(item, Result) and item.rated]
        tables = [result.table for _, result in rated]
        voided = await self._results.voided_among(rated[0][1].game, tables) if rated else set()
        return [(seq, result) for seq, result in rated if result.table not in voided]
