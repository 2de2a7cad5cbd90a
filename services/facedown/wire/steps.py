"""One event of a record as a ReplayStep: for one viewer, or with all cards up."""

from facedown.audit.story import hand_of
from facedown.engine import Seat
from facedown.engine.games import BUILT_IN, AnyGame
from facedown.table.events import Moved
from facedown.table.fold import Change
from facedown.table.state import Table
from facedown.v1 import audit_service_pb2 as pb
from facedown.v1.games_pb2 import View
from facedown.wire.games import view_message, whole_view_message
from facedown.wire.moves import happening_message
from facedown.wire.updates import Updates

ALL_CARDS, SPECTATOR = "", "spectator"


def step_of(table: Table, change: Change, viewer: str) -> pb.ReplayStep:
    event, updates = change.event, Updates(table, change.happenings)
    step = pb.ReplayStep(
        update=updates.message_for(None if viewer in (ALL_CARDS, SPECTATOR) else viewer),
        hand=hand_of(table, change),
        cause=event.cause,
        seat=event.seat or "",
    )
    if isinstance(event.action, Moved) and viewer in (ALL_CARDS, event.seat):
        step.move = event.action.move
    if viewer != ALL_CARDS or table.game is None:
        return step
    del step.update.happenings[:]
    step.update.happenings.extend(map(happening_message, change.happenings))
    for seat in table.seating.seats:
        step.seats.add(
            seat=seat,
            view=_own_view(table.game, seat),
            prompt=updates.message_for(seat).prompt if seat in table.asked else None,
            secrets=[place for place, each in enumerate(change.happenings) if seat in (each.audience or ())],
        )
    return step


def _own_view(game: AnyGame, seat: Seat) -> View:
    """A board is made from a whole view, so only a built-in game can leave the public part out."""
    if game.name in BUILT_IN:
        return view_message(game.name, game.private_view(seat))
    return whole_view_message(game, seat)
