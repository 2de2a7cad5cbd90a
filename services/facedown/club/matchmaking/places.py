"""What the queues hold, and what keeps a player out of them. Times are in ms."""

from pydantic import BaseModel, ConfigDict, TypeAdapter


class Held(BaseModel):
    model_config = ConfigDict(frozen=True)


class Queue(Held):
    game: str
    seats: int
    preset: str
    rated: bool


class Place(Held):
    player: str
    queue: Queue
    stream: str  # a random name of the call that holds it
    rating: float
    since: int
    bots_after: int = 0  # 0 for never
    at_front: bool = False  # it came to a match that somebody else missed


class Match(Held):
    """A group that has been claimed. Bots take the seats that its players leave free."""

    origin: str  # of its table's id
    queue: Queue
    since: dict[str, int]  # by player
    at: int


class InTournament(Held):
    tournament: str
    seq: int  # the tournament's at the draw, so that each draw stores other bytes


Engagement = Match | InTournament
ENGAGEMENT: TypeAdapter[Engagement] = TypeAdapter(Engagement)
