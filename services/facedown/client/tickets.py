"""All that a program must keep to sit down again after a restart."""

import json
from dataclasses import asdict, dataclass, field
from typing import Self

_BYTES = ("commitment", "host_key", "entropy")


@dataclass(frozen=True)
class Ticket:
    """Keep it private: whoever has it plays the seat."""

    table_id: str
    seat: str
    token: str = field(repr=False)
    commitment: bytes  # as seen before the entropy was drawn
    host_key: bytes  # pinned when the seat was taken
    entropy: bytes = field(default=b"", repr=False)  # empty if another client took the seat

    def to_json(self) -> str:
        return json.dumps(asdict(self), default=bytes.hex)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Raises ValueError for anything that `to_json` did not write."""
        try:
            fields = json.loads(text)
            return cls(**fields | {name: bytes.fromhex(fields[name]) for name in _BYTES})
        except (KeyError, TypeError) as error:
            raise ValueError("That is not a seat's ticket.") from error
