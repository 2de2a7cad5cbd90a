"""One moment of a game in words: what a seat knew, and what it could have done. It names no game."""

from collections.abc import Iterator, Mapping
from typing import Any

from facedown.audit.story import moment
from facedown.engine import Choice, Pick, Range, Seat, Slot
from facedown.engine.board import facts_by_seat
from facedown.table.state import Table


def position_lines(table: Table, viewer: Seat | None) -> Iterator[str]:
    """As one seat knew it, or with no viewer, as each did."""
    if (game := table.game) is None:
        yield "No card has been dealt."
        return
    public = dict(game.public_view())
    public.pop(game.ledger_key, None)  # the story has it
    if seats := facts_by_seat(public.get("seats"), game.seats):
        del public["seats"]
    yield f"Everyone knows: {_facts(public) or 'no card is in play'}"
    for seat, each in seats.items():
        yield f"  {seat}: {_facts({name: value for name, value in each.items() if name != 'seat'})}"
    for seat in [viewer] if viewer else game.seats:
        yield f"{seat} knows: {_facts(game.private_view(seat)) or 'nothing more'}"
        yield from (f"  {line}" for line in prompt_lines(table, seat))
    if table.asked:
        yield f"The table waits for {', '.join(table.asked)}."


def prompt_lines(table: Table, seat: Seat) -> list[str]:
    if (asked := table.asked.get(seat)) is None:
        return []
    prompt = table.running_game().prompt(seat)
    when = f" at {moment(asked.deadline)}" if asked.deadline else ""
    return [
        *(f"could: {choice_text(choice)}" for choice in prompt.choices),
        f"default{when}: {prompt.check(prompt.default).text}",
    ]


def choice_text(choice: Choice) -> str:
    return " ".join([choice.verb, *(f"{slot.prefix} <{_slot_text(slot)}>".strip() for slot in choice.slots)])


def _slot_text(slot: Slot) -> str:
    if isinstance(slot, Range):
        return f"{slot.least} to {slot.most}"
    if not isinstance(slot, Pick):
        caps = ", ".join(f"{seat} up to {cap}" for seat, cap in slot.caps.items())
        return f"{slot.total} shared: {caps}"
    count = slot.least if slot.least == slot.most else f"{slot.least} to {slot.most}"
    within = f", no more than the {slot.within}" if slot.within else ""
    return f"{count} of {' '.join(slot.options)}{within}"


def _facts(view: Mapping[str, Any]) -> str:
    """The fields that are set."""
    return "; ".join(
        str(name).replace("_", " ") + ("" if value is True else f" {_value(value)}")
        for name, value in view.items()
        if value
    )


def _value(value: object) -> str:
    if isinstance(value, Mapping):
        return f"({_facts(value)})"
    return " ".join(map(_value, value)) if isinstance(value, list | tuple) else str(value)
