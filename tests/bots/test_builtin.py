"""What every built-in bot must do."""

from random import Random

import pytest

from facedown.bots import bot_named, bot_names
from facedown.bots.situation import Story
from facedown.engine.games import BUILT_IN
from facedown.engine.happenings import seen_by
from tests.bots.situations import situation
from tests.engine.tables import TABLES, Table, random_turns


@pytest.mark.parametrize("game", BUILT_IN)
def test_strong_is_the_default(game):
    assert bot_names(game)[0] == "strong"
    assert {"easy", "random"} <= set(bot_names(game))
    with pytest.raises(KeyError):
        bot_named(game, "weak")


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_it_has_a_legal_move_wherever_random_play_leaves_it(table):
    """A bot may take over a seat at any moment, and may have been told only part of the story."""
    for seed in range(2):
        game, random = table.new(seed), Random(seed)
        story = game.start().happenings
        for seat, move in random_turns(game, random):
            asked = situation(game, seat, story[-random.randint(1, 40) :], random)
            for name in bot_names(game.name):
                game.check(seat, bot_named(game.name, name)(asked))
            assert asked.view == game.view(seat)
            story += game.play(seat, move).happenings


def test_a_seat_remembers_what_it_was_told_of_the_last_300_happenings():
    game, random = Table("cosmic", 4, {"max_bet": 2}).new(0), Random(0)
    story, happenings = Story(game.seats), game.start().happenings
    story.add(happenings)
    for seat, move in random_turns(game, random):
        assert story.remembered_by(seat) == seen_by(seat, happenings[-300:])
        step = game.play(seat, move)
        story.add(step.happenings)
        happenings += step.happenings
    assert len(happenings) > 600
