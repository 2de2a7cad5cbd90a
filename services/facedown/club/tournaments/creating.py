"""From a request for a tournament to its first event."""

import secrets
from itertools import takewhile

from pydantic import BaseModel

from facedown.club.tournaments.events import Created
from facedown.club.tournaments.fold import WAITS_TO_START
from facedown.engine import BadSetup
from facedown.engine.games import AnyGame, game_named
from facedown.table.refusals import Refusal
from facedown.v1.club_service_pb2 import CreateTournamentRequest
from facedown.v1.table_service_pb2 import CreateTableRequest
from facedown.worker.context import WorkerContext
from facedown.worker.limits import one_line
from facedown.worker.new_tables import creation

LONGEST_TITLE, MOST_ROUNDS = 80, 20
SHOW_UP_SECONDS, PAUSE_SECONDS = 120, 20
LONGEST_WAIT = 86_400  # seconds, of either of those


async def first_event(worker: WorkerContext, request: CreateTournamentRequest, organiser: str) -> Created:
    """Refuses what its tables would be refused for."""
    wanted = CreateTableRequest(
        game=request.game,
        seats=request.seats,
        preset=request.preset,
        options=request.options if request.HasField("options") else None,
        rated=request.rated,
        turn_seconds=request.turn_seconds or None,
        window_seconds=request.window_seconds or None,
    )
    table = await creation(worker, wanted, worker.credentials.table_id("trial"), "", None, [])
    pause = request.pause_seconds if request.HasField("pause_seconds") else PAUSE_SECONDS
    if not 1 <= request.rounds <= MOST_ROUNDS:
        raise Refusal("BAD_OPTIONS", f"A tournament has 1 to {MOST_ROUNDS} rounds, not {request.rounds}.")
    if request.seats < 2:
        raise Refusal("BAD_OPTIONS", "A tournament's tables have at least 2 seats.")
    if max(pause, request.show_up_seconds) > LONGEST_WAIT:
        raise Refusal(
            "BAD_OPTIONS", f"The pause, and the time to show up, are at most {LONGEST_WAIT} seconds."
        )
    game = game_named(table.game)
    options = game.read_options(table.options)
    start = request.start_time
    return Created(
        title=one_line(request.title, "title", LONGEST_TITLE),
        organiser=organiser,
        game=table.game,
        preset=request.preset,
        options=table.options,
        seats=request.seats,
        fewest_seats=min(takewhile(lambda seats: _fits(game, seats, options), range(request.seats, 1, -1))),
        rounds=request.rounds,
        rated=request.rated,
        listed=request.listed,
        start_at=start.seconds * 1000 + start.nanos // 10**6 if request.HasField("start_time") else None,
        turn=table.clocks.turn,
        window=table.clocks.window,
        show_up=(request.show_up_seconds or SHOW_UP_SECONDS) * 1000,
        pause=pause * 1000,
        secret=secrets.token_hex(32),
    )


def check_start(created: Created, now: int) -> None:
    if created.start_at is not None and not now < created.start_at <= now + WAITS_TO_START:
        days = WAITS_TO_START // 86_400_000
        raise Refusal("BAD_OPTIONS", f"A start time is in the future, and at most {days} days away.")


def _fits(game: type[AnyGame], seats: int, options: BaseModel) -> bool:
    try:
        game.check_table(seats, options)
    except BadSetup:
        return False
    return True
