"""Plain data as named numbers, with no knowledge of the game."""

from collections.abc import Collection, Mapping
from math import copysign, log2
from typing import Any, TypeAlias

Path: TypeAlias = tuple[str | int, ...]
Features: TypeAlias = dict[Path, float]


def features_of(data: Mapping[str, Any], path: Path = ()) -> Features:
    """Each word counts 1 under its path and itself, and a number stands under its path.

    A list of words or numbers is counted item by item, without its order. The items of any other list are
    numbered from the end, so that the latest is always -1. Whatever is empty, false or zero is left out.
    """
    found: Features = {}
    _add_mapping(data, path, found)
    return found


def _add_mapping(data: Mapping[str, Any], path: Path, found: Features) -> None:
    for key, value in data.items():
        if not value:
            continue
        if isinstance(value, str):
            found[*path, key, value] = 1
        elif isinstance(value, int | float):
            found[*path, key] = copysign(log2(1 + abs(value)), value)
        elif isinstance(value, list | tuple):
            _add_list(value, (*path, key), found)
        else:
            _add_mapping(value, (*path, key), found)


def _add_list(items: Collection[Any], path: Path, found: Features) -> None:
    for place, item in enumerate(items, -len(items)):
        if isinstance(item, str | int | float):
            name = (*path, str(item))
            found[name] = found.get(name, 0) + 1
        elif isinstance(item, list | tuple):
            _add_list(item, (*path, place), found)
        elif item:
            _add_mapping(item, (*path, place), found)
