"""One stored event of any stream, before it is read."""

from typing import NamedTuple


class Text(NamedTuple):
    """A name or chat line that is kept beside its event, so that it can be erased. The event has its hash."""

    words: str
    salt: bytes


class Entry(NamedTuple):
    """An event as the log holds it: its exact bytes, their hash in the chain, and perhaps a signature.

    Its `text` is no field: entries are equal whether or not that has been erased.
    """

    seq: int
    data: bytes
    hash: bytes
    signature: bytes = b""

    @property
    def text(self) -> Text | None:
        return None

    def with_text(self, text: Text | None) -> "Entry":
        entry = _EntryWithText(*self)
        entry.text = text
        return entry


class _EntryWithText(Entry):
    text: Text | None = None
