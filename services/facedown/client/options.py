"""A game's options as a message, with a refusal for any that cannot be sent."""

from collections.abc import Mapping
from typing import Any

from google.protobuf.json_format import ParseError
from grpc import StatusCode

from facedown.client.errors import Refused
from facedown.engine.choices import shown
from facedown.engine.games import BUILT_IN
from facedown.v1.games_pb2 import GameOptions
from facedown.wire.games import options_message


def game_options(game: str, options: Mapping[str, Any]) -> GameOptions | None:
    if not options:
        return None
    names = getattr(GameOptions(), game).DESCRIPTOR.fields_by_name if game in BUILT_IN else ()
    for name, value in options.items():
        try:
            options_message(game, {name: value})
        except KeyError:
            fault = f"There is no option {shown(name)}. The options: {', '.join(names)}."
        except (ParseError, TypeError, ValueError, OverflowError):
            fault = f"The option {name} cannot be {shown(str(value))}."
        else:
            continue
        raise Refused(StatusCode.INVALID_ARGUMENT, "BAD_OPTIONS", fault)
    return options_message(game, options)
