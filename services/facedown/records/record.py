"""The record: a table's log as a file. Each event's stored bytes stand in it as one JSON string."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Annotated, Self

from pydantic import Field, ValidationError, model_validator

from facedown.records.json_lines import CutOff, Unreadable, first_fault, header_of, lines_of
from facedown.table.entries import Text
from facedown.table.events import VERSION, Digest, Entry, Signature, Stored, is_table_id, version_of
from facedown.table.refusals import BrokenLog

Seq = Annotated[int, Field(ge=1, lt=1 << 32)]


class _RecordLine(Stored):
    seq: Seq
    event: str
    hash: Digest
    signature: Signature = ""
    text: str | None = None
    salt: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")] | None = None

    @model_validator(mode="after")
    def _has_both_or_neither(self) -> Self:
        if (self.text is None) != (self.salt is None):
            raise ValueError("a text and its salt go together")
        return self

    def entry(self) -> Entry:
        entry = Entry(self.seq, self.event.encode(), bytes.fromhex(self.hash), bytes.fromhex(self.signature))
        return entry.with_text(Text(self.text or "", bytes.fromhex(self.salt))) if self.salt else entry


def header_line(table_id: str, version: int = 1) -> str:
    """A record has the highest version of its events."""
    return f'{{"format":"facedown-record","version":{version},"table":"{table_id}"}}\n'


def entry_line(entry: Entry) -> str:
    """In ASCII, so that no shell or editor has an encoding to get wrong."""
    event = json.dumps(entry.data.decode(errors="replace"))
    signature = f',"signature":"{entry.signature.hex()}"' if entry.signature else ""
    text = f',"text":{json.dumps(entry.text.words)},"salt":"{entry.text.salt.hex()}"' if entry.text else ""
    return f'{{"seq":{entry.seq},"event":{event},"hash":"{entry.hash.hex()}"{signature}{text}}}\n'


def record_text(table_id: str, entries: Iterable[Entry]) -> str:
    entries = list(entries)
    return header_line(table_id, max(map(version_of, entries), default=1)) + "".join(map(entry_line, entries))


class Record:
    """Only its first line has been read. Raises Unreadable."""

    def __init__(self, text: str) -> None:
        table_id = header_of(text, "record", VERSION).get("table")
        if not isinstance(table_id, str) or not is_table_id(table_id):
            raise Unreadable("Its first line does not name a table.")
        self.table_id = table_id
        self._text = text

    def __iter__(self) -> Iterator[Entry]:
        return entries_of(self._text)


def entries_of(text: str) -> Iterator[Entry]:
    """The lines after the first, unchecked. One that is no JSON is Unreadable; other JSON is BrokenLog."""
    with suppress(CutOff):  # the audit finds that the end is missing
        for place, (number, value) in enumerate(islice(lines_of(text), 1, None), 1):
            try:
                line = _RecordLine.model_validate(value)
            except ValidationError as error:
                raise BrokenLog(place, f"Line {number} is not an event: {first_fault(error)}.") from None
            yield line.entry()
