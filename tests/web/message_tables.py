"""Writes the tables by which the page reads and writes the messages of Play. `make proto` runs it."""

import json
from pathlib import Path

from google.protobuf.descriptor_pb2 import FieldDescriptorProto

from facedown.v1.table_service_pb2 import PlayRequest, PlayResponse

MODULE = Path(__file__).parents[2] / "services/facedown/web/static/client/messages.js"
HEAD = """\
// Generated from the .proto files by `make proto`. Do not edit.
// A field is its number, JSON name and type, and then "list", "map" or "optional" (kept even if zero).
"""


def tables():
    messages, enums, waiting = {}, {}, [PlayRequest.DESCRIPTOR, PlayResponse.DESCRIPTOR]
    for message in waiting:
        if short_name(message) not in messages:
            fields = sorted(message.fields, key=lambda field: field.number)
            messages[short_name(message)] = [row(field) for field in fields]
            waiting += filter(None, (field.message_type for field in fields))
            for enum in filter(None, (field.enum_type for field in fields)):
                enums[short_name(enum)] = [[value.number, value.name] for value in enum.values]
    return HEAD + table("MESSAGES", messages) + table("ENUMS", enums)


def row(field):
    named = field.message_type or field.enum_type
    scalar = FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
    start = [field.number, field.json_name, short_name(named) if named else scalar]
    if field.is_repeated:
        return [*start, "map" if field.message_type and named.GetOptions().map_entry else "list"]
    return [*start, "optional"] if field.has_presence else start


def short_name(descriptor):
    return descriptor.full_name.removeprefix("facedown.v1.")


def table(name, entries):
    lines = ["", "// prettier-ignore", f"export const {name} = {{"]
    for key, rows in sorted(entries.items()):
        lines += [f'  "{key}": [', *(f"    {json.dumps(each)}," for each in rows), "  ],"]
    return "\n".join([*lines, "};", ""])


if __name__ == "__main__":
    MODULE.write_text(tables())
