"""The flag --json of the commands that show the API's messages."""

import json
from typing import Annotated, Any

import typer
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

Json = Annotated[bool, typer.Option("--json", help="Print JSON, with the API's field names.")]


def as_dict(message: Message) -> dict[str, Any]:
    return MessageToDict(message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True)


def print_json(data: dict[str, Any]) -> None:
    print(json.dumps(data, indent=2))
