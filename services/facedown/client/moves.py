"""The forms in which a program may give a move."""

from typing import Any, TypeAlias

from facedown.engine import Move
from facedown.v1 import prompt_pb2
from facedown.wire.moves import move_fields

AnyMove: TypeAlias = str | Move | prompt_pb2.Move


def sendable(move: AnyMove) -> str | prompt_pb2.Move:
    return prompt_pb2.Move(**move_fields(move)) if isinstance(move, Move) else move


def answer_fields(move: AnyMove) -> dict[str, Any]:
    """The `answer` of an ActRequest or a PlayMove."""
    return {"text": move} if isinstance(move, str) else {"move": sendable(move)}
