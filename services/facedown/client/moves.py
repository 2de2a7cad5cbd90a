"""The forms in which a program may give a move."""

from typing import Any, TypeAlias

from facedown.client.errors import malformed
from facedown.engine import Move, UnreadableMove
from facedown.engine.choices import shown
from facedown.engine.notation import write
from facedown.v1 import prompt_pb2
from facedown.wire.moves import move_fields, read_move, read_prompt

AnyMove: TypeAlias = str | Move | prompt_pb2.Move


def sendable(move: AnyMove) -> str | prompt_pb2.Move:
    return prompt_pb2.Move(**move_fields(move)) if isinstance(move, Move) else move


def answer_fields(move: AnyMove) -> dict[str, Any]:
    """The `answer` of an ActRequest or a PlayMove."""
    return {"text": move} if isinstance(move, str) else {"move": sendable(move)}


def as_text(move: AnyMove, prompt: prompt_pb2.Prompt) -> str:
    """The move in the notation, which is the only form that can be signed. Raises BadMove."""
    if isinstance(move := sendable(move), str):
        return move
    if move == prompt.structured_default:
        return prompt.default_move  # also if its slots are of a kind that is newer than this client
    try:
        values = read_move(move).values
    except UnreadableMove as fault:
        raise malformed(str(fault)) from None
    choices = [choice for choice in read_prompt(prompt, "").choices if choice.verb == move.verb]
    for choice in choices:
        if values.keys() <= {slot.name for slot in choice.slots}:
            return write(choice, values)
    if choices:
        raise malformed(f"{shown(move.verb)} does not take the slots {', '.join(map(shown, values))}.")
    return move.verb  # the host says why it is not on offer
