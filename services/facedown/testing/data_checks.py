"""Checks of what a game hands out. Each plays one game, and raises GameFault."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from facedown.engine import Happening, Seat, Step
from facedown.engine.games import BUILT_IN, AnyGame
from facedown.table.kinds import is_about_the_table
from facedown.testing.differences import require_same
from facedown.testing.playouts import GameFault, Playout, require
from facedown.v1 import prompt_pb2
from facedown.wire.games import read_view, whole_view_message
from facedown.wire.moves import happening_message, slot_fields


def data_is_plain(run: Playout) -> None:
    """Views, positions and steps are JSON, can be drawn, and share nothing with the game."""
    untouched, fault = run.new(), "Changing a view, a position or a step that it handed out changes the game."
    untouched.start()
    step = run.start()
    game, kept = run.game, list[tuple[object, str]]()
    for seat, move in run.turns():
        _check_step(game, step)
        _spoil(step)
        if run.is_watched():
            _check_views(game, seat)
            _spoil([game.view(seat), game.public_view(), game.position()])
        require_same(game.view(seat), untouched.view(seat), fault)
        require_same(game.position(), untouched.position(), fault)
        step, other_step = run.play(seat, move), untouched.apply(seat, move.text)
        require_same(step, other_step, fault)
        handed_out = other_step, untouched.view(seat), untouched.position()
        kept.append((handed_out, repr(handed_out)))
    _check_step(game, step)
    _check_views(game, game.seats[0])
    require(all(repr(each) == then for each, then in kept), "A move changes what the game handed out before.")


def _check_step(game: AnyGame, step: Step) -> None:
    for happening in step.happenings:
        require(any(map(happening.is_for, game.seats)), f"No seat is told of {happening}.")
    if step.result is not None:
        require_same(step.result, _through_json(step.result), "A result is not the same after JSON.")
        game.describe_result(step.result)


def _check_views(game: AnyGame, seat: Seat) -> None:
    shared = game.public_view().keys() & game.private_view(seat).keys()
    require(not shared, f"The public view and the private view both have {sorted(shared)}.")
    for viewer in (None, seat):
        game.describe_board(_through_json(game.view(viewer)), game.seats, viewer)
    seats = _through_json(game.position()).get("seats", ())
    require(
        len(seats) == len(game.seats) and all("hand" in each for each in seats),
        "position() must list `seats`, each with its `hand`.",
    )


def _through_json(value: object) -> Any:
    return json.loads(json.dumps(value, allow_nan=False))


def _spoil(value: object) -> None:
    """Change every list and dict that can be reached."""
    if isinstance(value, Step):
        value = [value.happenings, value.result]
    if isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            _spoil(part)
    if isinstance(value, dict | list):
        value.clear()
    if isinstance(value, list):
        value.append("spoilt")


def data_fits_the_api(run: Playout) -> None:
    """What a worker could not send would end a seat's stream in the middle of a game."""
    for happening in run.start().happenings:
        _send_happening(happening)
    for seat, move in run.turns():
        if run.is_watched():
            _send_views(run.game, seat)
            for slot in (slot for choice in run.game.prompt(seat).choices for slot in choice.slots):
                with _sending(slot):
                    prompt_pb2.Slot(**slot_fields(slot))
        for happening in run.play(seat, move).happenings:
            _send_happening(happening)
    _send_views(run.game, run.game.seats[0])


def _send_happening(happening: Happening) -> None:
    require(not is_about_the_table(happening), f"Only the table may tell of {happening.kind!r}.")
    with _sending(happening):
        hash(happening)  # a worker caches its message
        happening_message(happening)


def _send_views(game: AnyGame, seat: Seat) -> None:
    for viewer in (None, seat):
        with _sending(f"The view or the board of {viewer or 'a spectator'}"):
            received = read_view(whole_view_message(game, viewer))
        if game.name not in BUILT_IN:  # a typed view arrives with its empty fields filled in
            require_same(_through_json(game.view(viewer)), received, "A client would get another view.")


@contextmanager
def _sending(what: object) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        raise GameFault(f"{what} cannot be sent: {error}") from None
