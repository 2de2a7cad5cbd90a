"""A policy at a live table is given what the environment would give it."""

from random import Random

import numpy as np
import pytest

from facedown.audit.checks import Audit
from facedown.client import Passing
from facedown.engine.games import GAMES
from facedown.records.record import Record
from facedown.rl import PolicyBot
from facedown.rl.history import History
from facedown.rl.observations import hashed
from facedown.table.events import Moved
from tests.rl.test_environment import SHORT


@pytest.mark.parametrize("game", SHORT)
async def test_a_policy_plays_a_live_game_on_the_observations_of_training(game, liars_dice, client):
    random, live = Random(0), []

    def policy(observation):
        return random.choice(np.flatnonzero(observation["action_mask"]))

    def encode(*known):
        live.append(hashed(*known))
        return live[-1]

    made = await client.create_table(game, seats=3, bots=2, options=SHORT[game], bot="random")
    seat = await client.join(made.table.id, passing=Passing(0))
    last = await seat.play(PolicyBot(policy, seats=3, encode=encode))
    assert last.happenings[-1].kind == "game-over"

    audit = Audit(made.table.id)
    events = [change.event for change in audit.walk(Record(await seat.export()))]
    moves = [(event.seat, event.action.move) for event in events if isinstance(event.action, Moved)]
    rules = GAMES[game](3, GAMES[game].read_options(SHORT[game]), audit.table.game.generator)
    history, trained = History(seat.seat), set()
    history.add(rules.start().happenings)
    for mover, move in moves:
        trained.add(hashed(seat.seat, rules.view(seat.seat), history.told()).tobytes())
        history.add(rules.apply(mover, move).happenings)
    assert live and all(each.tobytes() in trained for each in live)
