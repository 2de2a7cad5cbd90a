"""The seats that this user has taken, saved so that a closed terminal loses nothing."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from facedown.client import Ticket
from facedown.terminal.private_files import file_name, private_folder, write_private


def seats_folder() -> Path:
    return private_folder("seats")


@dataclass
class SavedSeat:
    """A folder with the seat's ticket, its receipt and, after the game, the record."""

    ticket: Ticket
    name: str
    remote: dict[str, Any]  # how the server was reached
    owner_token: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        label = f"{self.ticket.table_id}-{self.ticket.seat}"
        self.folder = seats_folder() / file_name(label)
        self.receipt = self.folder / "receipt.jsonl"
        self.record = self.folder / "record.jsonl"
        self.token_file = self.folder / "token"  # for --token @FILE
        self._lock = FileLock(self.folder / "lock", timeout=0)

    @classmethod
    def all(cls, table_id: str = "") -> Iterator[Self]:
        """In the order of the tables' ids, then of the seats. A damaged one is passed over."""
        for file in sorted(seats_folder().glob(f"{table_id}*/seat.json")):
            with suppress(OSError, ValueError, KeyError, TypeError):
                fields = json.loads(file.read_text())
                ticket = Ticket.from_json(json.dumps(fields.pop("ticket")))
                yield cls(ticket, **fields)

    def lock(self) -> bool:
        """Locks the seat until this process ends. False if another terminal has it."""
        try:
            self._lock.acquire()
        except Timeout:
            return False
        return True

    def unlock(self) -> None:
        self._lock.release(force=True)

    def save(self) -> None:
        fields = {"name": self.name, "remote": self.remote, "owner_token": self.owner_token}
        write_private(
            self.folder / "seat.json", json.dumps({"ticket": json.loads(self.ticket.to_json()), **fields})
        )
        write_private(self.token_file, self.ticket.token + "\n")

    def rotate_receipt(self) -> Path | None:
        """Renames the receipt, so that a new one can begin. Gives its new path, if there was one."""
        if not self.receipt.exists():
            return None
        names = (self.folder / f"receipt-{number}.jsonl" for number in count(1))
        return self.receipt.rename(next(name for name in names if not name.exists()))
