"""Where two pieces of plain data part, in a few words."""

from collections.abc import Mapping
from dataclasses import asdict, is_dataclass
from itertools import zip_longest
from typing import Any

from facedown.testing.playouts import GameFault


def require_same(one: Any, other: Any, fault: str) -> None:
    if one != other:
        raise GameFault(f"{fault}\n{difference(one, other)}")


def difference(one: Any, other: Any, path: str = "") -> str:
    """The first place at which they differ, and what each has there."""
    one, other = _opened(one), _opened(other)
    parts: list[tuple[str, Any, Any]] = []
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        parts = [(f"{path}.{key}", one.get(key), other.get(key)) for key in {**one, **other}]
    elif _is_nested(one) and _is_nested(other):
        parts = [(f"{path}[{place}]", *pair) for place, pair in enumerate(zip_longest(one, other))]
    for place, left, right in parts:
        if left != right:
            return difference(left, right, place)
    return f"{path.lstrip('.') or 'It'} is {one!r:.200} in one, and {other!r:.200} in the other."


def _opened(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    return value._asdict() if hasattr(value, "_asdict") else value


def _is_nested(value: Any) -> bool:
    return isinstance(value, list | tuple) and not all(isinstance(each, str | int) for each in value)
