"""A table's objects as JSON values, and back. Reading them makes only the rules' and the table's own classes.

A scalar stands for itself. Anything else is a list whose first item says what it is.
"""

import sys
from collections import Counter, deque
from typing import Any

from pydantic import JsonValue

OWN_PACKAGES = ("facedown.engine.", "facedown.table.")
SCALARS = (str, int, float, bool, type(None))
COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
MAPPINGS = {kind.__name__: kind for kind in (dict, Counter)}


class NotPlain(ValueError):
    """The value is of a class that is not one of ours."""


def to_plain(root: object) -> JsonValue:
    """An object that is met twice is written once, so that it is still one object when it is read."""
    met: dict[int, tuple[int, object]] = {}  # by id; holding the object keeps that id from being reused

    def write(value: Any) -> Any:
        if type(value) in SCALARS:
            return value
        if id(value) in met:
            return ["same", met[id(value)][0]]
        met[id(value)] = len(met), value
        return describe(value, type(value))

    def describe(value: Any, kind: type) -> list[Any]:
        if kind in COLLECTIONS.values():
            return [kind.__name__, *map(write, value)]
        if kind in MAPPINGS.values():
            return [kind.__name__, *(write(part) for pair in value.items() for part in pair)]
        if kind is bytes:
            return ["bytes", value.hex()]
        if kind is deque:
            return ["deque", value.maxlen, *map(write, value)]
        if isinstance(value, type):
            return ["class", _name_of(value)]
        if isinstance(value, tuple):
            return ["named", _name_of(kind), *map(write, value)]
        name = _name_of(kind)
        reduced: Any = value.__reduce_ex__(2)  # as `copy` and `pickle` ask it
        maker, arguments, state = [*reduced, None][:3]
        return ["object", name, write(arguments) if maker is kind else None, write(state)]

    plain: JsonValue = write(root)
    return plain


def from_plain(plain: JsonValue) -> Any:
    met: list[Any] = []

    def read(value: Any) -> Any:
        if type(value) in SCALARS:
            return value
        if value[0] == "same":
            return met[value[1]]
        place = len(met)
        met.append(None)
        if value[0] == "object":  # made before its state is read, which may refer back to it
            _, name, arguments, state = value
            kind = _class_named(name)
            met[place] = object.__new__(kind) if arguments is None else kind(*read(arguments))
            if state is not None:
                _set_state(met[place], read(state))
        else:
            met[place] = build(*value)
        return met[place]

    def build(kind: str, *parts: Any) -> Any:
        if kind in COLLECTIONS:
            return COLLECTIONS[kind](map(read, parts))
        if kind in MAPPINGS:
            items = map(read, parts)
            return MAPPINGS[kind](dict(zip(items, items, strict=True)))
        if kind == "bytes":
            return bytes.fromhex(parts[0])
        if kind == "deque":
            return deque(map(read, parts[1:]), parts[0])
        named = _class_named(parts[0])
        return named if kind == "class" else tuple.__new__(named, map(read, parts[1:]))

    return read(plain)


def _set_state(target: Any, state: Any) -> None:
    """Unless its class says otherwise, a state is the attributes, or a pair of those and the slots."""
    if hasattr(target, "__setstate__"):
        target.__setstate__(state)
        return
    for attributes in state if isinstance(state, tuple) else [state]:
        for name, value in (attributes or {}).items():
            object.__setattr__(target, name, value)


def _name_of(kind: type) -> str:
    name = f"{kind.__module__}:{kind.__qualname__}"
    _class_named(name)
    return name


def _class_named(name: str) -> Any:
    """It imports nothing, and follows no attribute beyond the module's own."""
    module, _, own_name = name.partition(":")
    is_ours = module.startswith(OWN_PACKAGES) and module in sys.modules
    found = vars(sys.modules[module]).get(own_name) if is_ours else None
    if not isinstance(found, type) or found.__module__ != module:
        raise NotPlain(f"{name} is not a class of the rules or the table.")
    return found
