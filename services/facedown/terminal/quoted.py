"""Lines that hold somebody's words, drawn so that no part of them can pass for a line from the game."""

import textwrap
from dataclasses import dataclass
from unicodedata import east_asian_width

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from facedown.terminal.text import safe_text

PAD = "\0"  # stands for a character's second column while the text is wrapped


@dataclass(frozen=True)
class Quoted:
    """The first row begins with `mark`, and every further row with a bar."""

    mark: str
    text: str
    style: str = ""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        padded = "".join(char + PAD * _may_be_wide(char) for char in safe_text(" ".join(self.text.split())))
        rows = textwrap.wrap(padded, max(2, options.max_width - len(self.mark) - 2), break_on_hyphens=False)
        for number, row in enumerate(rows):
            gutter = "│".rjust(len(self.mark)) if number else self.mark
            yield Text.assemble((f"{gutter} ", "dim"), (row.replace(PAD, ""), self.style), no_wrap=True)


def mark_of(seat: str, kind: str) -> str:
    """For a happening of this kind that quotes the seat's chat or name."""
    return f"{seat} {'»' if kind == 'chat' else '·'}"


def _may_be_wide(char: str) -> bool:
    """Terminals disagree about symbols and emoji, and a row that is too long would wrap without its bar."""
    return east_asian_width(char) in "WF" or not (char.isascii() or char.isalpha())
