"""What a worker holds of one table."""

from dataclasses import dataclass
from typing import TypeAlias

from facedown.table.refusals import Refusal
from facedown.table.state import Table


class Unloaded:
    """The log has not been read, or there is none."""


@dataclass(slots=True)
class Ready:
    """The fold of durable events only. It may be behind the log."""

    table: Table


class Changing:
    """The holder of the room's lock is folding, or waits for Redis to confirm an event that it has folded."""


class Spoiled:
    """A change failed halfway, so the table must be folded again. Its append may or may not have happened."""


@dataclass(slots=True)
class Halted:
    """The log cannot be folded, and every call gets this refusal."""

    refusal: Refusal


CacheState: TypeAlias = Unloaded | Ready | Changing | Spoiled | Halted
