"""The built-in games pass the suite of `facedown.testing`, and keep some promises of their own."""

import io
import json
import pickle
from random import Random

import pytest

from facedown import testing
from facedown.engine import BadSetup, Generator, NotPrompted
from facedown.engine.games import BUILT_IN, game_named
from facedown.testing import CHECKS, findings
from facedown.wire.games import options_message, read_options, read_view, view_message
from tests.engine.tables import TABLES, Table, random_turns

every_table = pytest.mark.parametrize("table", TABLES, ids=str)
every_game = pytest.mark.parametrize("game_type", BUILT_IN.values(), ids=list(BUILT_IN))


@every_table
@pytest.mark.parametrize("check", [name for name in CHECKS if not name.startswith(("secret", "processes"))])
def test_it_passes_the_suite(table, check):
    games = 5 if check == "ending" else 1
    [finding] = findings(table.game, [table.for_suite()], games, str(table), [check])
    assert finding.status == "ok", str(finding)


@pytest.mark.parametrize(
    ("game", "options", "preset"),
    [
        ("cockroach", {"losing_count": 2}, ""),
        ("cosmic", {"hands": 3}, "even"),
        ("cosmic", {"hands": 3}, "as-written"),
        ("cosmic", {"hands": 3, "redeal_powers": True}, ""),
    ],
    ids=["cockroach", "even", "as-written", "redeal_powers"],
)
def test_it_passes_check_game_with_nothing_skipped(game, options, preset):
    found = testing.check_game(game, [testing.Table(5, options, preset)], games=1)
    assert {each.check: each.status for each in found} == dict.fromkeys(CHECKS, "ok")


@every_table
def test_once_it_is_over_it_says_so_to_every_seat(table):
    game = table.started(0)
    for seat, move in random_turns(game, Random(0)):
        assert game.check_line(seat, move.text) == move
        game.play(seat, move)
    for seat in game.seats:
        with pytest.raises(NotPrompted, match="The game is over"):
            game.apply(seat, "pass")


@every_table
def test_views_and_options_fit_their_messages(table):
    game, random = table.started(5), Random(5)
    options = game.options.model_dump(mode="json")
    assert game.read_options(read_options(game.name, options_message(game.name, options))) == game.options
    for seat, move in random_turns(game, random):
        game.play(seat, move)
        if game.over or random.random() < 0.2:
            assert not game.public_view().keys() & game.private_view(seat).keys()
            view = json.loads(json.dumps(game.view(seat)))
            assert read_view(view_message(game.name, view)) == view


@every_table
def test_a_saved_game_refers_to_nothing_but_the_engine(table):
    class EngineOnly(pickle.Unpickler):
        def find_class(self, module, name):
            assert module.startswith("facedown.engine."), name
            return super().find_class(module, name)

    game, random = table.started(10), Random(10)
    for seat, move in random_turns(game, random):
        if random.random() < 0.05:
            assert EngineOnly(io.BytesIO(pickle.dumps(game))).load().position() == game.position()
        game.play(seat, move)


@every_game
def test_the_seed_decides_the_deal(game_type):
    table = Table(game_type.name, 4)
    assert table.started(1).position() == table.started(1).position() != table.started(2).position()


@every_game
def test_too_few_or_too_many_seats_are_refused(game_type):
    for seats in (game_type.seat_counts[0] - 1, game_type.seat_counts[-1] + 1):
        with pytest.raises(BadSetup, match=f"seats, not {seats}"):
            game_type(seats, game_type.read_options({}), Generator(b""))


@every_game
def test_unknown_options_and_presets_are_named(game_type):
    with pytest.raises(BadSetup, match=r"'dekc' is not a known option\. Did you mean 'deck'"):
        game_type.read_options({"dekc": "standard"})
    with pytest.raises(BadSetup, match="no preset 'wild'"):
        game_type.read_options({}, "wild")


@every_game
def test_every_option_is_described(game_type):
    assert all(field.description for field in game_type.options_type.model_fields.values())


def test_an_unknown_game_is_named():
    with pytest.raises(BadSetup, match=r"no game 'bridge'\. The games: cockroach"):
        game_named("bridge")
