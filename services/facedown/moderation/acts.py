"""The log of the admin's acts: a stream of one event for each, so that an index can list them.

An act is noted here first, and counts only if its player's stream has it too. Its reason is only there,
and is erased with the player.
"""

from collections.abc import Mapping

from pydantic import BaseModel, TypeAdapter

from facedown.players.events import Sanctioned, SanctionKind
from facedown.players.sanctions import Act
from facedown.store.model_streams import ModelStreams

ACTS = "moderation-acts"


class Noted(BaseModel):
    act: str
    sanction: SanctionKind
    seconds: int
    lifts: bool


class ActStreams(ModelStreams[Act, Noted]):
    prefix = "act-"
    indexes = (ACTS,)
    actions = TypeAdapter(Noted)

    def apply(self, state: Act | None, action: Noted, at: int) -> Act:
        return Act(Sanctioned(**action.model_dump(), reason=""), at)

    def scores(self, state: Act | None) -> Mapping[str, int | None]:
        return {ACTS: state.at if state else None}

    async def note(self, sanctioned: Sanctioned) -> None:
        noted = Noted.model_validate(sanctioned, from_attributes=True)
        await self.write(sanctioned.act, lambda state, _: None if state else noted)
