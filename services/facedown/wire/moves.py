"""Choices, moves and happenings as messages, and back."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from facedown.engine import (
    Choice,
    Happening,
    Move,
    Pick,
    Prompt,
    Range,
    Seat,
    Slot,
    Split,
    UnreadableMove,
    Value,
)
from facedown.engine.choices import shown
from facedown.engine.prompts import PromptKind
from facedown.v1 import prompt_pb2 as pb
from facedown.v1 import table_pb2

Fields = dict[str, Any]  # protobuf builds a message from nested dicts much faster than from messages

PICK_KINDS: dict[Literal["seat", "card", "word"], pb.PickKind.ValueType] = {
    "seat": pb.PICK_KIND_SEAT,
    "card": pb.PICK_KIND_CARD,
    "word": pb.PICK_KIND_WORD,
}
PROMPT_KINDS: dict[PromptKind, pb.PromptKind.ValueType] = {
    "turn": pb.PROMPT_KIND_TURN,
    "window": pb.PROMPT_KIND_WINDOW,
    "reaction": pb.PROMPT_KIND_REACTION,
}
_PICKS_OF = {number: name for name, number in PICK_KINDS.items()}
_PROMPTS_OF = {number: name for name, number in PROMPT_KINDS.items()}


def slot_fields(slot: Slot) -> Fields:
    fields: Fields = {"name": slot.name, "prefix": slot.prefix}
    if isinstance(slot, Pick):
        fields["pick"] = {
            "kind": PICK_KINDS[slot.of],
            "options": slot.options,
            "least": slot.least,
            "most": slot.most,
            "within": slot.within,
        }
    elif isinstance(slot, Range):
        fields["range"] = {"least": slot.least, "most": slot.most}
    else:
        fields["split"] = {"total": slot.total, "caps": _share_fields(slot.caps)}
    return fields


def move_fields(move: Move) -> Fields:
    return {"verb": move.verb, "values": [_value_fields(name, value) for name, value in move.values.items()]}


def _value_fields(slot: str, value: Value) -> Fields:
    if isinstance(value, tuple):
        return {"slot": slot, "picks": value}
    if isinstance(value, int):
        return {"slot": slot, "amount": value}
    return {"slot": slot, "shares": _share_fields(value)}


def _share_fields(shares: Mapping[Seat, int]) -> list[Fields]:
    return [{"seat": seat, "amount": amount} for seat, amount in shares.items()]


def happening_message(happening: Happening) -> table_pb2.Happening:
    return table_pb2.Happening(
        kind=happening.kind,
        text=happening.text,
        seat=happening.seat,
        target=happening.target,
        cards=happening.cards,
        amount=happening.amount,
        word=happening.word,
        secret=happening.audience is not None,
    )


def read_move(move: pb.Move) -> Move:
    values: dict[str, Value] = {}
    for value in move.values:
        if value.slot in values:
            raise UnreadableMove(f"The slot {shown(value.slot)} is filled twice.")
        picks, shares, has_amount = tuple(value.picks), value.shares, value.HasField("amount")
        if bool(picks) + bool(shares) + has_amount > 1:
            raise UnreadableMove(f"The slot {shown(value.slot)} takes only one of picks, amount and shares.")
        values[value.slot] = value.amount if has_amount else _read_shares(shares) if shares else picks
    return Move(move.verb, values)


def _read_shares(shares: Iterable[pb.Share]) -> dict[Seat, int]:
    amounts: dict[Seat, int] = {}
    for share in shares:
        if share.seat in amounts:
            raise UnreadableMove(f"{shown(share.seat)} has two shares.")
        amounts[share.seat] = share.amount
    return amounts


def read_prompt(prompt: pb.Prompt, seat: Seat) -> Prompt:
    """The prompt as a bot takes it, without the choices that have a slot of an unknown kind."""
    choices = tuple(
        Choice(choice.verb, tuple(map(_read_slot, choice.slots)))
        for choice in prompt.choices
        if all(slot.WhichOneof("kind") for slot in choice.slots)
    )
    return Prompt(
        0, seat, _PROMPTS_OF.get(prompt.kind, "turn"), choices, read_move(prompt.structured_default)
    )


def _read_slot(slot: pb.Slot) -> Slot:
    if slot.HasField("range"):
        return Range(slot.name, slot.range.least, slot.range.most, slot.prefix)
    if slot.HasField("split"):
        return Split(slot.name, slot.split.total, _read_shares(slot.split.caps), slot.prefix)
    pick = slot.pick
    of = _PICKS_OF.get(pick.kind, "word")
    return Pick(slot.name, of, tuple(pick.options), pick.least, pick.most, pick.within, slot.prefix)


def read_happening(happening: table_pb2.Happening, viewer: Seat) -> Happening:
    return Happening(
        happening.kind,
        happening.text,
        happening.seat,
        happening.target,
        tuple(happening.cards),
        happening.amount,
        happening.word,
        (viewer,) if happening.secret else None,
    )
