"""Who has which seat."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from facedown.engine import Seat
from facedown.engine.choices import shown
from facedown.engine.game import seat_names
from facedown.table.refusals import Refusal

Presence: TypeAlias = Literal["here", "away", "left"]

LAPSES = 3  # time-outs in a row that make a seat away


def unnamed(seat: Seat) -> str:
    """The name of someone who gave none, or whose name has been erased."""
    return f"Player {seat[1:]}"


def bot_name(seat: Seat) -> str:
    return f"Bot {seat[1:]}"


@dataclass(slots=True)
class Player:
    name: str
    token_hash: str = ""
    bot: str = ""
    entropy_hash: bytes = b""
    entropy: bytes = b""
    presence: Presence = "here"
    lapses: int = 0
    missed_a_turn: bool = False  # one of those lapses was a turn, and not a window
    has_stand_in: bool = False  # a bot has played for it since it was last here
    was_banned: bool = False  # so a bot plays for it while it is gone, at any table
    player_id: str = ""
    generation: int = 0  # of a player's token
    public_key: bytes = b""
    rekeys: int = 0
    former_token_hashes: tuple[str, ...] = ()  # ended by a reissue
    allow_missing_reveal: bool = False
    entropy_left_out: bool = False

    @property
    def owes_entropy(self) -> bool:
        return bool(self.entropy_hash) and not self.entropy and not self.entropy_left_out

    @property
    def is_present_person(self) -> bool:
        return not self.bot and self.presence == "here"


class Seating:
    def __init__(self, count: int) -> None:
        self.seats = seat_names(count)
        self.players: dict[Seat, Player] = {}
        self.reserved: list[str] = []  # the ids of players who have yet to take a seat that is kept
        self.removed: set[str] = set()  # and of those who may not come back
        self.erased: set[str] = set()

    @property
    def free(self) -> list[Seat]:
        return [seat for seat in self.seats if seat not in self.players]

    @property
    def deserted(self) -> bool:
        """People had seats, and all of them have left."""
        presences = {player.presence for player in self.players.values() if not player.bot}
        return presences == {"left"}

    def seat_of(self, player_id: str) -> Seat | None:
        return next((seat for seat, each in self.players.items() if each.player_id == player_id), None)

    def seat_bots(self, seats: list[Seat], bot: str) -> None:
        for seat in seats:
            self.players[seat] = Player(bot_name(seat), bot=bot)

    def player(self, seat: Seat) -> Player:
        if seat not in self.players:
            raise Refusal("BAD_REQUEST", f"Nobody has the seat {shown(seat)}.")
        return self.players[seat]

    def person(self, seat: Seat) -> Player:
        if (player := self.player(seat)).bot:
            raise Refusal("BAD_REQUEST", f"{seat} is a bot.")
        return player
