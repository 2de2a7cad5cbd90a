"""Plain data to protobuf bytes, for the messages that every move sends.

A message's bytes are its fields end to end, so a part that recurs is serialized once and used again.
No field may be written twice: some protobuf libraries would keep only the last.
"""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any, TypeAlias

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor
from google.protobuf.message_factory import GetMessageClass
from google.protobuf.struct_pb2 import Struct
from google.protobuf.timestamp_pb2 import Timestamp

Writer: TypeAlias = Callable[[Any], bytes]  # gives a value as a whole field, with its number

CACHED = 1024  # values of one field

_NANOS = [Timestamp(nanos=millis * 1_000_000).SerializeToString() for millis in range(1000)]


def varint(number: int) -> bytes:
    data = b""
    while number > 0x7F:
        data += (number & 0x7F | 0x80).to_bytes()
        number >>= 7
    return data + number.to_bytes()


@cache
def field_header(*path: int, spare: int = 0) -> Callable[[int], bytes]:
    """A function from a message's size to the tags and lengths that make it a field of other messages.

    `path` has the field numbers, outermost first. `spare` counts the bytes of any fields that will follow it
    inside the enclosing message.
    """

    @cache
    def before(size: int) -> bytes:
        *outer, own = path
        data = varint(own << 3 | 2) + varint(size)
        for number in reversed(outer):
            data = varint(number << 3 | 2) + varint(len(data) + size + spare) + data
        return data

    return before


def timestamp_field(number: int) -> Callable[[int | None], bytes]:
    """For a time in ms, if there is one."""
    before, seconds = field_header(number), writers(Timestamp.DESCRIPTOR)["seconds"]

    @lru_cache(64)  # moves that are ready together share their times
    def timestamp(millis: int | None) -> bytes:
        if millis is None:
            return b""
        message = seconds(millis // 1000) + _NANOS[millis % 1000]
        return before(len(message)) + message

    return timestamp


@cache
def writers(message: Descriptor) -> dict[str, Writer]:
    return {field.name: _field_writer(field) for field in message.fields}


def write(fields: Mapping[str, Writer], data: Mapping[str, Any]) -> bytes:
    message = b""
    for name, value in data.items():
        message += fields[name](value)
    return message


def item_writer(field: FieldDescriptor) -> Writer:
    """For a field's one value, or for one item of a list of strings or messages."""
    assert field.containing_type
    kind = GetMessageClass(field.containing_type)
    if field.message_type is Struct.DESCRIPTOR:  # it can hold itself, so it has no finite set of writers
        return lambda data: kind(**{field.name: data}).SerializeToString(deterministic=True)
    if field.message_type:
        fields, before = writers(field.message_type), field_header(field.number)

        def nested(data: Mapping[str, Any]) -> bytes:
            message = write(fields, data)
            return before(len(message)) + message

        return nested

    @lru_cache(CACHED)
    def scalar(value: Any) -> bytes:
        value = enum_numbers(field.enum_type)[value] if field.enum_type else value
        return kind(**{field.name: [value] if field.is_repeated else value}).SerializeToString()

    return scalar


def word_of(name: str) -> str:
    """The notation's word for an enum's value: RANK_STINK_BUG is "stink-bug", and RANK_K is "K"."""
    word = name.partition("_")[2]
    return "" if word == "UNSPECIFIED" else word if len(word) == 1 else word.lower().replace("_", "-")


@cache
def enum_numbers(enum: EnumDescriptor) -> dict[str, int]:
    return {word_of(value.name): value.number for value in enum.values}


def _field_writer(field: FieldDescriptor) -> Writer:
    if field.is_repeated and field.enum_type:  # packed, and each of our numbers fits in a byte
        number, before = enum_numbers(field.enum_type).__getitem__, field_header(field.number)
        return lambda words: before(len(words)) + bytes(map(number, words)) if words else b""
    one = item_writer(field)
    return (lambda items: b"".join(map(one, items))) if field.is_repeated else one
