"""From a table's audit to its result."""

from facedown.club.results.entries import Finisher, Result
from facedown.engine import Seat
from facedown.engine.outcome import ranked
from facedown.table.fold import Change
from facedown.table.state import Table


class Ending:
    """Follows an audit, for what the table's last state does not tell. So a move has nothing to note."""

    def __init__(self) -> None:
        self._gone: dict[Seat, int] = {}  # since which event
        self._is_attended = False  # somebody has moved, or left the game

    def note(self, table: Table, change: Change) -> None:
        """Call after each event."""
        event = change.event
        for seat, player in table.seating.players.items():
            if player.presence == "here":
                self._gone.pop(seat, None)
            else:
                self._gone.setdefault(seat, event.seq)
        if table.game and event.cause == "player" and event.action.type in ("moved", "left"):
            self._is_attended = True

    def result(self, table: Table, now: int) -> Result | None:
        """A closed table has none, unless it is rated and everybody left its game."""
        created, places = table.created, table.outcome
        if created.rated and table.game and table.close_reason == "deserted":
            places = ranked({seat: self._gone.get(seat, table.seq) for seat in table.seating.seats})
        if places is None:
            return None
        seats = [
            Finisher(
                seat=seat,
                place=place,
                score=score,
                player=table.seating.players[seat].player_id,
                bot=table.seating.players[seat].bot,
                gone=self._gone.get(seat, 0),
            )
            for seat, place, score in places
        ]
        return Result(
            at=now,
            table=table.id,
            game=created.game,
            ended_at=table.at,
            hash=table.hash.hex(),
            rated=bool(created.rated) and self._is_attended,  # the clocks alone play no rated game
            listed=created.listed,
            open_record=created.open_record,
            seats=seats,
        )
