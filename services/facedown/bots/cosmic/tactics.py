"""What the tactics for powers and Edicts share."""

from collections.abc import Callable
from typing import TypeAlias, cast

from facedown.bots.cosmic.outlook import Outlook
from facedown.engine import Choice, Pick
from facedown.engine.choices import Values

# Given a play on offer, the values with which to make it now, or None to leave it.
Tactic: TypeAlias = Callable[[Outlook, Choice], Values | None]

# The powers that are worth taking or copying, best first.
BEST_POWERS = (
    "connoisseur", "sniveler", "magnet", "vulch", "sorcerer", "macron", "clone", "trader", "mutant", "filch",
    "chosen", "mind", "loser", "aura", "chronos", "seeker", "empath", "pacifist",
)  # fmt: skip


def pick(choice: Choice, place: int = 0) -> Pick:
    return cast(Pick, choice.slots[place])


def at_threat(outlook: Outlook, choice: Choice) -> Values:
    return {"target": (outlook.threat(pick(choice).options),)}


def last_chance(outlook: Outlook, phase: str) -> bool:
    """Whether this is the phase that a play is saved for, or the seat is about to fold."""
    return outlook.phase == phase or outlook.is_folding


def power_value(*names: str) -> int:
    """Of the best of these powers: 0 if none is worth taking."""
    return max(
        (len(BEST_POWERS) - BEST_POWERS.index(name) for name in names if name in BEST_POWERS), default=0
    )
