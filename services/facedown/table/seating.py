"""Who has which seat."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from facedown.engine import Seat
from facedown.engine.choices import shown
from facedown.engine.game import seat_names
from facedown.table.refusals import Refusal

Presence: TypeAlias = Literal["here", "away", "left"]

LAPSES = 3  # time-outs in a row that make a seat away


@dataclass(slots=True)
class Player:
    name: str
    token_hash: str = ""
    bot: str = ""
    entropy_hash: bytes = b""
    entropy: bytes = b""
    presence: Presence = "here"
    lapses: int = 0

    @property
    def owes_entropy(self) -> bool:
        return bool(self.entropy_hash) and not self.entropy

    @property
    def is_present_person(self) -> bool:
        return not self.bot and self.presence == "here"


class Seating:
    def __init__(self, count: int) -> None:
        self.seats = seat_names(count)
        self.players: dict[Seat, Player] = {}

    @property
    def free(self) -> list[Seat]:
        return [seat for seat in self.seats if seat not in self.players]

    @property
    def deserted(self) -> bool:
        """People had seats, and all of them have left."""
        presences = {player.presence for player in self.players.values() if not player.bot}
        return presences == {"left"}

    def seat_bots(self, seats: list[Seat], bot: str) -> None:
        for seat in seats:
            self.players[seat] = Player(f"Bot {seat[1:]}", bot=bot)

    def player(self, seat: Seat) -> Player:
        if seat not in self.players:
            raise Refusal("BAD_REQUEST", f"Nobody has the seat {shown(seat)}.")
        return self.players[seat]

    def person(self, seat: Seat) -> Player:
        if (player := self.player(seat)).bot:
            raise Refusal("BAD_REQUEST", f"{seat} is a bot.")
        return player
