"""Players' reports of each other, each a stream. None holds a name or a chat line: those stay in the log."""

import hashlib
from collections.abc import Mapping
from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, Field, TypeAdapter

from facedown.store.indexes import Scored, with_score
from facedown.store.model_streams import ModelStreams
from facedown.table.refusals import BrokenLog

Category: TypeAlias = Literal["chat", "name", "cheating", "stalling", "other"]

ALL, OPEN = "player-reports", "open-player-reports"  # by when they were made
ABOUT, BY = "player-reports-about", "player-reports-by"  # by a hash of that player's id


class PlayerReport(BaseModel, frozen=True):
    player: str
    reporter: str
    category: Category
    table: str
    at: int
    note: str
    closed_at: int = 0
    resolution: str = ""
    is_erased: bool = False  # it keeps no words from now on


class Filed(BaseModel):
    type: Literal["filed"] = "filed"
    report: PlayerReport


class Closed(BaseModel):
    type: Literal["closed"] = "closed"
    resolution: str


class Erased(BaseModel):
    """Takes the place of all earlier events."""

    type: Literal["erased"] = "erased"
    report: PlayerReport


Action: TypeAlias = Annotated[Filed | Closed | Erased, Field(discriminator="type")]


class PlayerReports(ModelStreams[PlayerReport, Action]):
    prefix = "player-report-"
    indexes = (ALL, OPEN, ABOUT, BY)
    actions = TypeAdapter(Action)
    restarts = (Erased,)

    def apply(self, state: PlayerReport | None, action: Action, at: int) -> PlayerReport:
        if not isinstance(action, Closed):
            return action.report
        if state is None:
            raise BrokenLog(1, "A report is closed before it is made.")
        return state.model_copy(update={"closed_at": at, "resolution": action.resolution})

    def scores(self, state: PlayerReport | None) -> Mapping[str, int | None]:
        if state is None:
            return dict.fromkeys(self.indexes)
        return {
            ALL: state.at,
            OPEN: None if state.closed_at else state.at,
            ABOUT: _score(state.player),
            BY: _score(state.reporter),
        }

    async def of_player(self, index: str, player_id: str, among: str = ALL) -> list[Scored]:
        """The reports ABOUT a player or BY it, with their times."""
        return await with_score(self.servers, index, _score(player_id), among)

    async def close(self, report_id: str, resolution: str) -> PlayerReport | None:
        def decide(report: PlayerReport | None, _: int) -> Closed | None:
            if report is None or report.closed_at:
                return None
            return Closed(resolution="" if report.is_erased else resolution)

        return (await self.write(report_id, decide)).state

    async def erase_words(self, report_id: str) -> None:
        """Safe to do again."""
        blank = {"note": "", "resolution": "", "is_erased": True}
        head = await self.write(
            report_id, lambda was, _: Erased(report=was.model_copy(update=blank)) if was else None
        )
        await self.forget_before(report_id, head)


def _score(player_id: str) -> int:
    """46 bits, which is within the 14 digits that Lua writes out."""
    return int.from_bytes(hashlib.sha256(player_id.encode()).digest()[:6]) >> 2
