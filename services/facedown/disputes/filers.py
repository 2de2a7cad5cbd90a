"""Who files a dispute: a seat, by its token or, once the table has ended, by one that was replaced."""

from typing import NamedTuple, Self

from facedown.disputes.store import Dispute
from facedown.engine import Seat
from facedown.table.state import Table
from facedown.worker.credentials import Caller


class Filer(NamedTuple):
    """Whoever took a seat over can neither read nor use up the disputes of the one who lost it."""

    seat: Seat
    replaced_token: int  # as in a Dispute

    @classmethod
    def at(cls, table: Table, caller: Caller) -> Self:
        seat = caller.require(table, "seat")
        former = table.seating.players[seat].former_token_hashes
        return cls(seat, former.index(caller.token_hash) + 1 if caller.token_hash in former else 0)

    @property
    def scope(self) -> str:
        """Of its request ids."""
        return f"{self.seat} {self.replaced_token}" if self.replaced_token else self.seat

    def may_read(self, dispute: Dispute) -> bool:
        return dispute.seat == self.seat and dispute.replaced_token in (0, self.replaced_token)

    def is_charged_for(self, dispute: Dispute) -> bool:
        """Replaced tokens after the first share one allowance, since an owner can make any number."""
        return dispute.seat == self.seat and min(dispute.replaced_token, 2) == min(self.replaced_token, 2)
