"""Text helpers. What the host or another player sends must not be able to control the terminal."""

import unicodedata
from collections.abc import Iterable
from typing import TypeVar

from google.protobuf.message import Message
from rich.table import Table as Grid
from rich.text import Text

M = TypeVar("M", bound=Message)

_UNSAFE = ("Cc", "Cf", "Cs", "Zl", "Zp")
_JOINERS = "\u200c\u200d"  # part of ordinary Persian names, and of emoji


def safe_text(text: str) -> str:
    """Without escape sequences, line breaks or marks that reverse what follows."""
    if text.isprintable():
        return text
    return "".join(
        "\ufffd" if unicodedata.category(char) in _UNSAFE and char not in _JOINERS else char for char in text
    )


def safe_message(message: M) -> M:
    """A copy in which every string has been through `safe_text`."""
    copy = type(message)()
    copy.CopyFrom(message)
    _make_safe(copy)
    return copy


def _make_safe(message: Message) -> None:
    for field, value in message.ListFields():
        if field.message_type and not field.message_type.GetOptions().map_entry:
            for part in value if field.is_repeated else [value]:
                _make_safe(part)
        elif field.type == field.TYPE_STRING:
            if field.is_repeated:
                value[:] = map(safe_text, list(value))
            else:
                setattr(message, field.name, safe_text(value))


def joined(parts: Iterable[Text | str], gap: str = " · ") -> Text:
    """Joins the parts that are not empty."""
    return Text(gap).join(Text(part) if isinstance(part, str) else part for part in parts if part)


def labelled(*rows: tuple[Text | str, Text | str]) -> Grid:
    """A label and its value on each row that has a value. A long value wraps under itself."""
    grid = Grid.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for label, value in rows:
        if value:
            grid.add_row(Text(label, "dim") if isinstance(label, str) else label, joined([value]))
    return grid
