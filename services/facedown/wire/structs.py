"""Plain data as a google.protobuf.Struct, and back."""

from collections.abc import Mapping
from math import isfinite
from typing import Any

from google.protobuf.struct_pb2 import ListValue, Struct
from pydantic_core import to_jsonable_python


def struct_of(data: Mapping[str, Any]) -> Struct:
    struct = Struct()
    struct.update(to_jsonable_python(dict(data)))
    return struct


def read_struct(struct: Struct) -> dict[str, Any]:
    """A Struct has only doubles, so a whole one is read as an int. Raises ValueError for NaN or infinity."""
    return {key: _read(value) for key, value in sorted(struct.items())}


def _read(value: Any) -> Any:
    if isinstance(value, Struct):
        return read_struct(value)
    if isinstance(value, ListValue):
        return list(map(_read, value.items()))
    if isinstance(value, float) and not isfinite(value):
        raise ValueError("A number is not finite.")
    return int(value) if isinstance(value, float) and value.is_integer() else value
