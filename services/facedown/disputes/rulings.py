"""The rulings on each dispute: a stream that has the dispute's id. The last one stands, and all stay."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias

from pydantic import BaseModel, TypeAdapter

from facedown.disputes.store import RULED, Dispute
from facedown.store.model_streams import ModelStreams
from facedown.store.requests import Request
from facedown.table.refusals import Refusal

MOST_RULINGS = 100  # on one dispute
LAST_RULED = "last-ruled"  # disputes by the time of their last ruling
TO_VOID = "to-void"  # the queue of disputes whose rulings bear on a result, by how many rulings each has


class Ruled(BaseModel):
    type: Literal["ruled"] = "ruled"
    filed_at: int  # the dispute's time, by which the ruled ones are listed
    upheld: bool
    note: str
    void_result: bool


class Ruling(NamedTuple):
    action: Ruled
    at: int


History: TypeAlias = tuple[Ruling, ...]  # oldest first


class Rulings(ModelStreams[History, Ruled]):
    prefix = "ruling-"
    indexes = (RULED, LAST_RULED, TO_VOID)
    actions = TypeAdapter(Ruled)

    def apply(self, state: History | None, action: Ruled, at: int) -> History:
        return *(state or ()), Ruling(action, at)

    def scores(self, state: History | None) -> Mapping[str, int | None]:
        if not state:
            return dict.fromkeys(self.indexes)
        has_voided = any(ruling.action.void_result for ruling in state)
        return {
            RULED: state[0].action.filed_at,
            LAST_RULED: state[-1].at,
            TO_VOID: len(state) if has_voided else None,
        }

    async def on(self, dispute: Dispute) -> History:
        return (await self.load(dispute.id)).state or ()

    async def rule(self, dispute: Dispute, ruled: Ruled, request: Request | None) -> History:
        """The rulings up to this one. A request that is sent again adds nothing, and gets the same."""

        def decide(history: History | None, now: int) -> Ruled | None:
            if history and history[-1].action == ruled and not request:
                return None
            if len(history or ()) >= MOST_RULINGS:
                raise Refusal("LIMIT_REACHED", f"A dispute takes at most {MOST_RULINGS} rulings.")
            return ruled

        history = (await self.write(dispute.id, decide, request)).state or ()
        own = await self.find(dispute.id, request.key) if request else None
        return history[: own.seq] if own else history
