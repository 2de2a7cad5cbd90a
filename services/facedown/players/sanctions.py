"""The admin's mutes and bans of a player: which are in force, and what the player is told."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from facedown.players.events import Sanctioned, SanctionKind
from facedown.table.refusals import Refusal


class Act(NamedTuple):
    action: Sanctioned
    at: int

    @property
    def ends(self) -> int | None:
        """None for a sanction that is for good."""
        return self.at + self.action.seconds * 1000 if self.action.seconds else None

    def refusal(self) -> Refusal:
        ends = self.ends and datetime.fromtimestamp(self.ends // 1000, UTC)
        span = f"until {ends:%Y-%m-%d %H:%M:%S} UTC" if ends else "for good"
        if self.action.sanction == "ban":
            return Refusal("BANNED", f"The host has banned you {span}: {self.action.reason}")
        return Refusal("MUTED", f"The host has muted you {span}: {self.action.reason}")


def in_force(acts: Sequence[Act], kind: SanctionKind, now: int) -> Act | None:
    last = next((act for act in reversed(acts) if act.action.sanction == kind), None)
    return last if last and not last.action.lifts and (last.ends is None or now < last.ends) else None
