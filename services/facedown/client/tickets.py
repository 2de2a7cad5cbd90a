"""All that a program must keep to sit down again after a restart."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Self

from nacl.signing import SigningKey

from facedown.table.fairness import move_statement

_BYTES = ("commitment", "host_key", "entropy", "private_key")
_OPTIONAL = ("private_key", "player_id", "allow_missing_reveal")  # written only if set: version 1 lacks them


def new_private_key() -> bytes:
    return bytes(SigningKey.generate())


@dataclass(frozen=True)
class Ticket:
    """Keep it private: whoever has it plays the seat."""

    table_id: str
    seat: str
    token: str = field(repr=False)
    commitment: bytes  # as seen before the entropy was drawn
    host_key: bytes  # pinned when the seat was taken
    entropy: bytes = field(default=b"", repr=False)  # empty if another client took the seat
    private_key: bytes = field(default=b"", repr=False)  # this device's Ed25519 seed, if it signs
    player_id: str = ""
    allow_missing_reveal: bool = False  # as sent with the entropy's hash

    @cached_property
    def public_key(self) -> bytes:
        """Empty if this device does not sign."""
        return self.private_key and bytes(SigningKey(self.private_key).verify_key)

    def sign(self, asked_hash: bytes, text: str) -> bytes:
        """The signature of a move, for the prompt that has this `asked_hash`."""
        statement = move_statement(self.table_id, self.seat, asked_hash, text)
        return SigningKey(self.private_key).sign(statement).signature

    def to_json(self) -> str:
        fields = {name: value for name, value in asdict(self).items() if value or name not in _OPTIONAL}
        return json.dumps(fields, default=bytes.hex)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Raises ValueError for anything that `to_json` did not write."""
        try:
            fields = {"private_key": ""} | json.loads(text)
            ticket = cls(**fields | {name: bytes.fromhex(fields[name]) for name in _BYTES})
        except (KeyError, TypeError) as error:
            raise ValueError("That is not a seat's ticket.") from error
        if len(ticket.private_key) not in (0, 32):
            raise ValueError("That is not a seat's ticket.")
        return ticket
