"""Lines that may hold what people wrote. On a terminal, no row of one can pass for a line of ours."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from facedown.audit.story import narrated
from facedown.cli.output import console, plain
from facedown.terminal.quoted import Quoted


@dataclass(frozen=True)
class MarkedLine:
    text: str
    mark: str = ""  # says whose words it holds
    margin: str = ""


def event_lines(seq: int, at: int, lines: Sequence[str | MarkedLine]) -> Iterator[str | MarkedLine]:
    """One event's lines in a column, beside its number and time."""
    for margin, line in zip(narrated(seq, at, [""] * len(lines)), lines, strict=True):
        yield margin + line if isinstance(line, str) else replace(line, margin=margin)


def print_lines(lines: Iterable[str | MarkedLine]) -> None:
    """A file or a pipe gets each line whole and unmarked, for scripts."""
    for line in lines:
        if isinstance(line, str):
            print(plain(line))
        elif console.is_terminal:
            console.print(Quoted((line.margin + line.mark).removesuffix(" "), plain(line.text)))
        else:
            print(plain(line.margin + line.text))
