"""The record: a table's log as a file. Each event's stored bytes stand in it as one JSON string."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Annotated

from pydantic import Field, ValidationError

from facedown.records.json_lines import CutOff, Unreadable, first_fault, header_of, lines_of
from facedown.table.events import Digest, Entry, Stored, is_table_id
from facedown.table.refusals import BrokenLog

VERSION = 1

Seq = Annotated[int, Field(ge=1, lt=1 << 32)]
Signature = Annotated[str, Field(pattern=r"^[0-9a-f]{128}$")]


class _RecordLine(Stored):
    seq: Seq
    event: str
    hash: Digest
    signature: Signature = ""


def header_line(table_id: str) -> str:
    return f'{{"format":"facedown-record","version":{VERSION},"table":"{table_id}"}}\n'


def entry_line(entry: Entry) -> str:
    """In ASCII, so that no shell or editor has an encoding to get wrong."""
    event = json.dumps(entry.data.decode(errors="replace"))
    signature = f',"signature":"{entry.signature.hex()}"' if entry.signature else ""
    return f'{{"seq":{entry.seq},"event":{event},"hash":"{entry.hash.hex()}"{signature}}}\n'


def record_text(table_id: str, entries: Iterable[Entry]) -> str:
    return header_line(table_id) + "".join(map(entry_line, entries))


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
            yield Entry(
                line.seq, line.event.encode(), bytes.fromhex(line.hash), bytes.fromhex(line.signature)
            )
