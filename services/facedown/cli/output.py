"""Printing, for every command. Text from players and files is never read as markup or escape sequences."""

import sys
from typing import NoReturn

from rich.console import Console

console = Console(markup=False, highlight=False, emoji=False)


def plain(text: str) -> str:
    """One line with no escape sequences: what cannot be printed is spelled out."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def fail(message: str, status: int = 1) -> NoReturn:
    print("\n".join(map(plain, message.split("\n"))), file=sys.stderr)
    raise SystemExit(status)
