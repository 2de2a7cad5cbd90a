"""Options and views as messages, and back.

A built-in game's messages have the field names of its plain data. Any other game's data travels as a Struct.
"""

from collections.abc import Mapping
from typing import Any

from google.protobuf.descriptor import Descriptor
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from facedown.engine import BadSetup, Seat, View
from facedown.engine.games import BUILT_IN, AnyGame
from facedown.v1 import games_pb2 as pb
from facedown.wire.boards import board_message
from facedown.wire.encoding import word_of, write, writers
from facedown.wire.structs import read_struct, struct_of

LARGEST_OPTIONS = 16_384  # bytes of a Struct


def options_message(game: str, options: Mapping[str, Any]) -> pb.GameOptions:
    if game not in BUILT_IN:
        return pb.GameOptions(other=struct_of(options))
    fields = getattr(pb.GameOptions(), game).DESCRIPTOR.fields_by_name
    plain: dict[str, Any] = {}
    for name, value in options.items():
        wrapper = _wrapped(fields[name].message_type)
        plain[name] = {wrapper: value} if wrapper and value is not None else value
    named: dict[str, Any] = {game: plain}
    return pb.GameOptions(**named)


def read_options(game: str, options: pb.GameOptions) -> dict[str, Any]:
    """The options that are set, and no others."""
    named = options.WhichOneof("game")
    if named is None:
        return {}
    if named == "other":
        return _read_other_options(game, options)
    if named != game:
        raise BadSetup(f"The options are for {named}, but the game is {game}.")
    message = getattr(options, game)
    plain = _plain(message)
    for field, _ in message.ListFields():
        if wrapper := _wrapped(field.message_type):
            plain[field.name] = plain[field.name][wrapper]
    return plain


def _read_other_options(game: str, options: pb.GameOptions) -> dict[str, Any]:
    if game in BUILT_IN:
        raise BadSetup(f"The options of {game} go in the field '{game}', not in 'other'.")
    if options.ByteSize() > LARGEST_OPTIONS:
        raise BadSetup(f"A game's options are at most {LARGEST_OPTIONS:,} bytes.")
    try:
        return read_struct(options.other)
    except ValueError:
        raise BadSetup("Each option must have a value, and each number must be finite.") from None


def whole_view_message(game: AnyGame, viewer: Seat | None) -> pb.View:
    """All that the viewer may know, with the board of a game that is not built in."""
    view = game.view(viewer)
    message = view_message(game.name, view)
    if game.name not in BUILT_IN:
        message.board.CopyFrom(board_message(game.describe_board(view, game.seats, viewer)))
    return message


def view_message(game: str, view: View) -> pb.View:
    """Of any part of a view."""
    if game not in BUILT_IN:
        return pb.View(other=struct_of(view))
    message = pb.View()
    part = getattr(message, game)
    part.MergeFromString(write(writers(part.DESCRIPTOR), view))
    return message


def read_view(view: pb.View) -> View:
    """The view as the rules give it, with the notation's words for enums."""
    game = view.WhichOneof("game")
    if game == "other":
        return read_struct(view.other)
    message = getattr(view, game) if game else None
    return _in_words(message.DESCRIPTOR, _plain(message)) if message else {}


def _in_words(message: Descriptor, plain: dict[str, Any]) -> dict[str, Any]:
    for name, value in plain.items():
        field = message.fields_by_name[name]
        if field.message_type:
            for item in value if field.is_repeated else [value]:
                _in_words(field.message_type, item)
        elif field.enum_type:
            plain[name] = [word_of(str(each)) for each in value] if field.is_repeated else word_of(str(value))
    return plain


def _plain(message: Message) -> dict[str, Any]:
    return MessageToDict(message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True)


def _wrapped(message: Descriptor | None) -> str | None:
    """A list or map travels as the one field of a message, so that empty differs from absent."""
    return message.fields[0].name if message and len(message.fields) == 1 else None
