"""Reads JSON Lines, plain or gzipped, in whatever encoding an editor saved them."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from pydantic import JsonValue, ValidationError
from pydantic_core import from_json

from facedown.engine.text import NotText, decode

LARGEST_FILE = 1 << 30  # bytes, unpacked
# Against zip bombs: a file may unpack to ALWAYS_UNPACKED bytes, or to HIGHEST_RATIO times its size.
ALWAYS_UNPACKED, HIGHEST_RATIO = 16 << 20, 100
LONGEST_LINE = 1 << 20  # characters
GZIP = b"\x1f\x8b"
OTHER_SHAPES = {
    r"\s*(#|//|/\*)": "It begins with a comment: remove that.",
    r"\s*\[\s*\{": "It is one JSON array: `jq -c '.[]'` turns that into lines.",
}

_NOT_BLANK, _LINE = re.compile(r"\S"), re.compile(r"[^\n]*")


class Unreadable(Exception):
    """Not a file of the kind that was expected, with a sentence that says why."""


class CutOff(Unreadable):
    """The file stops in the middle of a line."""


class JsonLine(NamedTuple):
    number: int
    value: JsonValue


def too_large(largest: int) -> Unreadable:
    return Unreadable(f"It is too large: more than {largest:,} bytes.")


def unpacked(data: bytes, largest: int) -> bytes:
    if data.startswith(GZIP):
        largest = min(largest, max(ALWAYS_UNPACKED, len(data) * HIGHEST_RATIO))
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(largest + 1)
        except (OSError, EOFError, zlib.error):
            raise Unreadable("It is a damaged gzip file.") from None
    if len(data) > largest:
        raise too_large(largest)
    return data


def text_of(data: bytes, largest: int = LARGEST_FILE) -> str:
    return decoded(unpacked(data, largest))


def decoded(data: bytes) -> str:
    try:
        return decode(data)
    except NotText as fault:
        raise Unreadable(str(fault)) from None


def lines_of(text: str) -> Iterator[JsonLine]:
    """Each line that is not blank, parsed when it is reached."""
    number, counted = 1, 0
    while found := _next_line(text, counted):
        number, counted = number + text.count("\n", counted, found.start()), found.end()
        if len(found[0]) > LONGEST_LINE:
            raise Unreadable(f"Line {number} has more than {LONGEST_LINE:,} characters.")
        try:
            value = from_json(found[0].rstrip(), allow_inf_nan=False)
        except ValueError as error:
            if str(error).startswith("EOF") and not text[counted:].strip():
                raise CutOff(f"Line {number} is cut off.") from None
            where = str(error).replace("line 1 ", "")
            raise Unreadable(f"Line {number} is not one whole JSON value: {where}.") from None
        yield JsonLine(number, value)


def _next_line(text: str, start: int) -> re.Match[str] | None:
    if words := _NOT_BLANK.search(text, start, start + LONGEST_LINE):
        return _LINE.match(text, words.start())
    if len(text) > start + LONGEST_LINE:
        raise Unreadable(f"It has {LONGEST_LINE:,} blank characters in a row.")
    return None


def header_of(text: str, kind: str, version: int) -> dict[str, JsonValue]:
    """The first line, which names the format "facedown-KIND" and a version up to this one."""
    for shape, advice in OTHER_SHAPES.items():
        if re.match(shape, text[:1000]):
            raise Unreadable(f"It is not a Facedown {kind}, which has one JSON object a line. {advice}")
    try:
        header = next(lines_of(text)).value
    except StopIteration:
        raise Unreadable("It is empty.") from None
    except Unreadable as fault:
        raise Unreadable(f"It is not a Facedown {kind}. {fault}") from None
    named = header.get("format") if isinstance(header, dict) else None
    if not isinstance(header, dict) or named != f"facedown-{kind}":
        other = re.fullmatch(r"facedown-([a-z]{1,20})", named) if isinstance(named, str) else None
        why = f"it is a {other[1]}" if other else "its first line does not name that format"
        raise Unreadable(f"It is not a Facedown {kind}: {why}.")
    found = header.get("version")
    if type(found) is int and found > version:
        raise Unreadable(f"It is a {kind} from a newer version of Facedown. Upgrade to read it.")
    if type(found) is not int or found < 1:
        raise Unreadable(f"The version in its first line is not a number from 1 to {version}.")
    return header


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    where = ".".join(map(str, fault["loc"]))[:60]
    if where:
        return f"{where!r}: {fault['msg']}"
    return str(fault["ctx"]["error"]) if fault["type"] == "value_error" else "it is not a JSON object"
