"""A prompt as the bytes of its message. Most of its slots and defaults recur, at one table or another."""

from functools import lru_cache
from operator import attrgetter
from typing import Any

from facedown.engine import Choice, Game, Label, Move, Pick, Prompt, Seat, Slot, Value
from facedown.engine.games import AnyGame
from facedown.table.deadlines import Asked
from facedown.v1 import prompt_pb2 as pb
from facedown.wire.encoding import field_header, timestamp_field
from facedown.wire.moves import PROMPT_KINDS, move_fields, slot_fields

ID, CHOICE = field_header(pb.Prompt.ID_FIELD_NUMBER), field_header(pb.Prompt.CHOICES_FIELD_NUMBER)

_deadline = timestamp_field(pb.Prompt.DEADLINE_FIELD_NUMBER)
_kinds = {kind: pb.Prompt(kind=number).SerializeToString() for kind, number in PROMPT_KINDS.items()}
_fields_of_pick = attrgetter(*Pick.__slots__)


class Prompts:
    """One table's prompts. In a window, each stands while the other seats answer."""

    __slots__ = ("_last",)

    def __init__(self) -> None:
        self._last: dict[Seat, tuple[Asked, int | None, bytes]] = {}

    def bytes_for(self, game: AnyGame, seat: Seat, asked: Asked) -> bytes:
        last = self._last.get(seat)
        if last is None or last[0] is not asked or last[1] != asked.deadline:
            last = self._last[seat] = (
                asked,
                asked.deadline,
                prompt_bytes(game.prompt(seat), asked, type(game)),
            )
        return last[2]


def prompt_bytes(prompt: Prompt, asked: Asked, game: type[AnyGame] = Game) -> bytes:
    """With the labels of `game`."""
    name, move = asked.prompt_id.encode(), prompt.check(prompt.default)
    # Shares are a mapping, which cannot be a cache's key.
    default = _default.__wrapped__ if dict in map(type, move.values.values()) else _default
    return b"".join(
        (
            ID(len(name)),
            name,
            *[
                _choice(game, choice) if choice.slots else _bare_choice(game, choice.verb)
                for choice in prompt.choices
            ],
            _deadline(asked.deadline),
            default(move.text, move.verb, *move.values.items()),
            _kinds[prompt.kind],
        )
    )


def _choice(game: type[AnyGame], choice: Choice) -> bytes:
    verb = choice.verb
    message = _verb(game, verb)
    for slot in choice.slots:
        message += (
            _pick(game, verb, *_fields_of_pick(slot)) if type(slot) is Pick else _slot(game, verb, slot)
        )
    return CHOICE(len(message)) + message


@lru_cache(4096)
def _bare_choice(game: type[AnyGame], verb: str) -> bytes:
    return _choice(game, Choice(verb))


@lru_cache(4096)
def _verb(game: type[AnyGame], verb: str) -> bytes:
    label = game.label_of(verb)
    return pb.Choice(verb=verb, label=label.text, help=label.help).SerializeToString()


@lru_cache(8192)
def _pick(game: type[AnyGame], verb: str, *fields: Any) -> bytes:
    return _slot(game, verb, Pick(*fields))


def _slot(game: type[AnyGame], verb: str, slot: Slot) -> bytes:
    fields: Any = slot_fields(slot)
    fields["label"], fields["help"] = _slot_label(game, verb, slot.name)
    return pb.Choice(slots=[fields]).SerializeToString()


@lru_cache(4096)
def _slot_label(game: type[AnyGame], verb: str, name: str) -> Label:
    return game.label_of(verb, name)


@lru_cache(4096)
def _default(text: str, verb: str, *values: tuple[str, Value]) -> bytes:
    move: Any = move_fields(Move(verb, dict(values)))
    return pb.Prompt(default_move=text, structured_default=move).SerializeToString()
