"""What every game must do, under seeded random play."""

import io
import json
import pickle
from random import Random

import pytest

from facedown.engine import BadSetup, Generator, IllegalMove, Move, NotPrompted, Step
from facedown.engine.games import BUILT_IN, game_named
from facedown.engine.sampling import fill
from facedown.wire.games import options_message, read_options, read_view, view_message
from tests.engine.tables import TABLES, Table, outward, random_turns, wild_move

every_table = pytest.mark.parametrize("table", TABLES, ids=str)
every_game = pytest.mark.parametrize("game_type", BUILT_IN.values(), ids=list(BUILT_IN))


@every_table
def test_it_ends_with_a_result_and_then_refuses_every_seat(table):
    for seed in range(5):
        game = table.started(seed)
        steps = [game.play(seat, move) for seat, move in random_turns(game, Random(seed))]
        assert steps[-1].result is not None
        assert json.loads(json.dumps(steps[-1].result)) == steps[-1].result
        for seat in game.seats:
            with pytest.raises(NotPrompted, match="The game is over"):
                game.apply(seat, "pass")


@every_table
def test_a_move_is_judged_alike_whether_or_not_its_prompt_was_built(table):
    def judged(game, seat, move):
        try:
            return game.check(seat, move).text
        except IllegalMove as fault:
            return str(fault)

    prompted, replayed, random = table.started(8), table.started(8), Random(8)
    for seat, move in random_turns(prompted, random):
        for tried in random.sample([move.text, wild_move(prompted, seat, random)], 2):
            assert judged(replayed, seat, tried) == judged(prompted, seat, tried)
        prompted.play(seat, move)
        replayed.apply(seat, move.text)
    assert replayed.position() == prompted.position()


@every_table
def test_default_moves_alone_end_it(table):
    game = table.started(0)
    for seat, _ in random_turns(game, Random(0)):
        game.apply(seat, game.prompt(seat).default)
    assert game.over


@every_table
def test_every_choice_and_the_default_are_accepted_and_their_text_reads_back(table):
    game, random = table.started(1), Random(1)
    for seat, move in random_turns(game, random):
        prompt = game.prompt(seat)
        for offered in (prompt.default, *(fill(choice, random.randrange) for choice in prompt.choices)):
            legal = game.check(seat, offered)
            assert game.check(seat, legal.text) == legal
            assert game.check(seat, f"  {legal.text.upper().replace(' ', ' , ')} ") == legal
        game.play(seat, move)


@every_table
def test_a_prompt_stays_the_same_for_as_long_as_its_id(table):
    game, first_seen = table.started(2), {}
    for seat, move in random_turns(game, Random(2)):
        game._prompts.clear()  # or the cache would hide a stale prompt
        for asked, turn in game.waiting.items():
            assert first_seen.setdefault((asked, turn.id), game.prompt(asked)) == game.prompt(asked)
        answered = game.waiting[seat].id
        first_seen[seat, answered] = "An answered prompt never comes back."
        game.play(seat, move)


@every_table
def test_a_refusal_changes_nothing(table):
    game, untroubled, random, refusals = table.started(3), table.started(3), Random(3), 0
    for seat, move in random_turns(game, random):
        for meddler in (seat, random.choice(game.seats)):
            wild = wild_move(game, meddler, random)
            try:
                game.check(meddler, wild)
            except IllegalMove:
                refusals += 1
                with pytest.raises(IllegalMove, match=r"\w"):
                    game.apply(meddler, wild)
        assert game.position() == untroubled.position()
        assert game.play(seat, move) == untroubled.apply(seat, move)
    assert outward(game) == outward(untroubled)
    assert refusals >= 5


@every_table
def test_a_replay_of_the_text_and_a_pickle_round_trip_give_the_same_game(table):
    game, replayed, restored, random = table.new(4), table.new(4), table.new(4), Random(4)
    assert game.start() == replayed.start() == restored.start()
    for seat, move in random_turns(game, random):
        if random.random() < 0.2:
            restored = pickle.loads(pickle.dumps(restored))
            assert outward(game) == outward(replayed) == outward(restored)
        bare = Move(move.verb, move.values)
        assert game.check_line(seat, move.text) == move
        assert game.play(seat, move) == replayed.apply(seat, move.text) == restored.apply(seat, bare)
    assert outward(game) == outward(replayed) == outward(restored)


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
def test_later_moves_leave_alone_what_a_game_has_handed_out(table):
    game = table.new(6)
    handed_out = [game.start()]
    then = [repr(handed_out[0])]
    for seat, move in random_turns(game, Random(6)):
        handed_out.append((game.play(seat, move), game.view(seat), game.position()))
        then.append(repr(handed_out[-1]))
    assert list(map(repr, handed_out)) == then


def spoil(value):
    """Change every list and dict that can be reached."""
    if isinstance(value, Step):
        value = [value.happenings, value.result]
    if isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            spoil(part)
    else:
        assert isinstance(value, str | int | None)
    if isinstance(value, dict | list):
        value.clear()
    if isinstance(value, list):
        value.append("spoilt")


@every_table
def test_changing_what_a_game_has_handed_out_leaves_the_game_alone(table):
    game, untouched = table.new(7), table.started(7)
    spoil(game.start())
    for seat, move in random_turns(untouched, Random(7)):
        spoil([game.view(seat), game.public_view(), game.position()])
        assert (game.view(seat), game.position()) == (untouched.view(seat), untouched.position())
        step = game.apply(seat, move.text)
        assert step == untouched.play(seat, move)
        spoil(step)
    assert outward(game) == outward(untouched)


@every_table
def test_every_happening_is_for_everyone_or_for_some_seats_at_the_table(table):
    game = table.new(9)
    steps = [game.start(), *(game.play(seat, move) for seat, move in random_turns(game, Random(9)))]
    for happening in (each for step in steps for each in step.happenings):
        assert any(map(happening.is_for, game.seats)), happening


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
