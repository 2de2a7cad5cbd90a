"""`facedown replay` for a scenario file."""

import json

from facedown.cli.output import fail, plain
from facedown.engine import BadSetup, IllegalMove, Seat
from facedown.engine.choices import shown
from facedown.engine.happenings import seen_by
from facedown.engine.scenario import Replay
from facedown.engine.scenario_file import read_scenario


def replay_scenario(data: bytes, viewer: str | None, as_json: bool) -> None:
    """Narrate the file, or print its final position. Exits with 1 for an illegal move, 2 for a bad file."""
    try:
        scenario = read_scenario(data)
        replay = Replay(scenario)
    except BadSetup as error:
        fail(str(error), 2)
    seats, seat = replay.game.seats, None if viewer is None else viewer.strip().lower()
    if seat is not None and seat not in seats:
        fail(f"--as takes a seat from p1 to {seats[-1]}, not {shown(seat)}.", 2)
    try:
        replay.play(*scenario.moves)
    except IllegalMove as error:
        if not as_json:
            _narrate(replay, seat)
        fail(str(error), 1)
    if as_json:
        print(json.dumps(replay.position(seat), indent=2))
        return
    _narrate(replay, seat)
    if not replay.game.over:
        print(f"The table waits for {', '.join(replay.game.waiting)}.")


def _narrate(replay: Replay, viewer: Seat | None) -> None:
    story = seen_by(viewer, replay.happenings) if viewer else replay.happenings
    lines = [
        each.text if each.audience is None else f"  ({', '.join(each.audience)} only) {each.text}"
        for each in story
    ]
    print("\n".join(map(plain, lines)), flush=True)
