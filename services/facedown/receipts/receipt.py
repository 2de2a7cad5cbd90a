"""Reads a receipt: what one seat's client noted while it played."""

from collections import defaultdict
from contextlib import suppress
from itertools import islice
from typing import Annotated, Any

from google.protobuf.json_format import ParseDict, ParseError
from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError

from facedown.engine import Move, UnreadableMove
from facedown.records.json_lines import CutOff, Unreadable, first_fault, header_of, lines_of
from facedown.records.record import Seq
from facedown.table.events import Digest, Entry, Signature
from facedown.v1 import prompt_pb2, table_pb2
from facedown.wire.moves import read_move

VERSION = 2


class _Lenient(BaseModel):
    """Ignores keys that it does not know, since a client may add its own."""

    model_config = ConfigDict(strict=True, frozen=True)


class Pinned(_Lenient):
    """What the client knew when it joined."""

    version: int = 1
    table: Annotated[str, Field(pattern=r"^[a-z2-7]{24}$")]
    seat: Annotated[str, Field(pattern=r"^p[1-9][0-9]?$")]
    commitment: Digest
    host_key: Digest
    entropy: Annotated[str, Field(pattern=r"^([0-9a-f]{2}){0,64}$")] = ""
    player_id: Annotated[str, Field(pattern=r"^([a-z2-7]{24})?$")] = ""
    public_key: Annotated[str, Field(pattern=r"^([0-9a-f]{64})?$")] = ""


class _Sent(_Lenient):
    prompt_id: str
    text: str = ""
    move: dict[str, Any] | None = None


class _Head(_Lenient):
    seq: Seq
    hash: Digest
    signature: Signature


class _ReceiptLine(_Lenient):
    sent: _Sent | None = None
    update: dict[str, Any] | None = None
    head: _Head | None = None


class Receipt:
    """Raises Unreadable."""

    def __init__(self, text: str) -> None:
        try:
            self.pinned = Pinned.model_validate(header_of(text, "receipt", VERSION))
        except ValidationError as error:
            raise Unreadable(f"Its first line is wrong: {first_fault(error)}.") from None
        self.sent: dict[str, list[Move | str]] = defaultdict(list)  # by prompt id
        self.updates: dict[int, list[table_pb2.Update]] = defaultdict(list)
        self.heads: dict[int, list[Entry]] = defaultdict(list)  # signed, with no data
        with suppress(CutOff):  # a client that died in the middle of a line had not yet acted on it
            for number, value in islice(lines_of(text), 1, None):
                try:
                    self._note(value)
                except ValidationError as error:
                    raise Unreadable(f"Line {number} is wrong: {first_fault(error)}.") from None
                except (ParseError, TypeError, OverflowError):
                    raise Unreadable(f"Line {number} does not hold a message of the API.") from None

    def _note(self, value: JsonValue) -> None:
        line = _ReceiptLine.model_validate(value)
        if sent := line.sent:
            with suppress(UnreadableMove):  # the host refused it too
                move = sent.move and read_move(ParseDict(sent.move, prompt_pb2.Move(), True))
                self.sent[sent.prompt_id].append(move or sent.text)
        if line.update is not None:
            update = ParseDict(line.update, table_pb2.Update(), ignore_unknown_fields=True)
            self.updates[update.seq].append(update)
            if update.signature:
                self.heads[update.seq].append(Entry(update.seq, b"", update.hash, update.signature))
        if head := line.head:
            signed = Entry(head.seq, b"", bytes.fromhex(head.hash), bytes.fromhex(head.signature))
            self.heads[head.seq].append(signed)
