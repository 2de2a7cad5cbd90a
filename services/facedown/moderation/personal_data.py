"""What reports hold about a player: to hand it over, and to erase it."""

from facedown.moderation.reports import ABOUT, BY, PlayerReports
from facedown.players.holdings import Item
from facedown.players.messages import json_time
from facedown.store.servers import Servers

PAGE = 100


class ReportsOfPlayers:
    def __init__(self, servers: Servers) -> None:
        self._reports = PlayerReports(servers)

    async def export(self, player_id: str, for_admin: bool, cursor: str) -> tuple[list[Item], str]:
        """A player is not given the reports about it, which would tell it who made them."""
        ids = [
            each for each in await self._ids(player_id, (BY, ABOUT) if for_admin else (BY,)) if each > cursor
        ]
        items: list[Item] = []
        for report_id in ids[:PAGE]:
            if report := (await self._reports.load(report_id)).state:
                fields = report.model_dump(include={"player", "reporter", "category", "table", "note"})
                fields |= {"time": json_time(report.at), "closed": bool(report.closed_at)}
                items.append({"kind": "report", "id": report_id, **fields})
                items[-1] |= {"resolution": report.resolution} if for_admin else {}
        return items, ids[PAGE - 1] if len(ids) > PAGE else ""

    async def erase(self, player_id: str) -> None:
        """The words of the reports about it go too, since they may quote it."""
        for report_id in await self._ids(player_id, (BY, ABOUT)):
            await self._reports.erase_words(report_id)

    async def _ids(self, player_id: str, indexes: tuple[str, ...]) -> list[str]:
        found = [await self._reports.of_player(index, player_id) for index in indexes]
        return sorted({report_id for reports in found for _, report_id in reports})
