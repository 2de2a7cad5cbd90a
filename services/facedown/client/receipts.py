"""A seat's own evidence, in JSON Lines: what it was shown, what it sent, and what the host signed."""

import json
import os
from functools import partial
from pathlib import Path
from typing import Any

from google.protobuf.json_format import MessageToDict, ParseDict, ParseError

from facedown.client.tickets import Ticket
from facedown.v1 import prompt_pb2
from facedown.v1.table_pb2 import Update


class BadReceipt(ValueError):
    """The file is not this seat's receipt, and is left as it was."""


class ReceiptFile:
    """Makes the file, or goes on with it. With no path, nothing is kept."""

    def __init__(self, path: Path | None, ticket: Ticket) -> None:
        self.path = path
        self.heads: dict[int, bytes] = {}  # the hashes that the file held when it was opened
        self.has_signed_head = False
        self._last_update = 0
        heading = {
            "format": "facedown-receipt",
            "version": 1,
            "table": ticket.table_id,
            "seat": ticket.seat,
            "commitment": ticket.commitment.hex(),
            "host_key": ticket.host_key.hex(),
            "entropy": ticket.entropy.hex(),
        }
        if ticket.player_id or ticket.public_key:
            heading |= {"version": 2, "player_id": ticket.player_id, "public_key": ticket.public_key.hex()}
        if path and path.exists() and path.stat().st_size:
            self._reopen(path, heading)
        else:
            self._append(heading)

    def sent(self, prompt_id: str, move: str | prompt_pb2.Move) -> None:
        if self.path:
            answer = {"text": move} if isinstance(move, str) else {"move": MessageToDict(move)}
            self._append({"sent": {"prompt_id": prompt_id, **answer}})

    def shown(self, update: Update) -> None:
        if self.path and update.seq > self._last_update:
            self._append({"update": MessageToDict(update)})
            self._last_update = update.seq

    def signed(self, seq: int, head: bytes, signature: bytes) -> None:
        self.has_signed_head = True
        self._append({"head": {"seq": seq, "hash": head.hex(), "signature": signature.hex()}})

    def _append(self, line: dict[str, Any]) -> None:
        if self.path:
            with open(self.path, "a", encoding="ascii", opener=partial(os.open, mode=0o600)) as file:
                file.write(json.dumps(line, separators=(",", ":")) + "\n")

    def _reopen(self, path: Path, heading: dict[str, Any]) -> None:
        whole, newline, torn = path.read_bytes().rpartition(b"\n")
        try:
            first, *lines = (json.loads(line) for line in whole.splitlines() if line.strip())
            if first != heading:
                raise ValueError("another heading")
            for line in lines:
                if "update" in line:
                    head = ParseDict({key: line["update"][key] for key in ("seq", "hash")}, Update())
                    self.heads[head.seq], self._last_update = head.hash, head.seq
                elif "head" in line:
                    self.heads[line["head"]["seq"]] = bytes.fromhex(line["head"]["hash"])
                    self.has_signed_head = True
        except (ValueError, KeyError, TypeError, ParseError) as error:
            raise BadReceipt(f"{path} is not the receipt of {heading['seat']} at this table.") from error
        # A crash cut the last line short. Its move was never sent, and an update is sent again.
        if torn:
            os.truncate(path, len(whole + newline))
