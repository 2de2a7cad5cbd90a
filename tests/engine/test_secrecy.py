"""Two tables that differ only in cards hidden from a viewer tell that viewer the same things."""

from itertools import accumulate
from random import Random

import pytest

from facedown.engine.cosmic.plays import UNITS
from facedown.engine.games import BUILT_IN
from facedown.engine.happenings import seen_by
from facedown.testing.playouts import Playout
from facedown.testing.secrecy import secrecy_by_redealing, secrecy_from_the_deal
from tests.engine.tables import TABLES, random_turns


def twins_compared(check, table, seed):
    run = Playout(BUILT_IN[table.game], table.for_suite(), f"{table} {seed}")
    check(run)
    return run.tally["twins"]


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_nothing_told_to_a_viewer_depends_on_cards_hidden_from_it(table):
    assert twins_compared(secrecy_from_the_deal, table, 0) == table.seats + 1
    compared = accumulate(twins_compared(secrecy_by_redealing, table, seed) for seed in range(20))
    assert any(twins >= 100 for twins in compared)


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_the_deal_tells_a_seat_only_its_own_cards(table):
    game = table.new(0)
    happenings = game.start().happenings
    for viewer, seat in zip(game.seats, game.position()["seats"], strict=True):
        assert sorted(card for each in seen_by(viewer, happenings) for card in each.cards) == sorted(
            seat["hand"]
        )
    assert not any(each.cards for each in seen_by(None, happenings))


def test_no_five_is_shown_before_the_last_is_sealed():
    """The suite cannot know this: it takes any `showed` to be by the rules."""
    sealed = 0
    for table in (each for each in TABLES if each.game == "cosmic"):
        game = table.started(0)
        for seat, move in random_turns(game, Random(0)):
            is_early = game.view(None)["asking"] == "show" and len(game.waiting) > 1
            kinds = [each.kind for each in game.play(seat, move).happenings]
            assert not (is_early and "showed" in kinds)
            sealed += is_early
    assert sealed >= 20


def test_only_the_powers_that_say_so_declare_their_cards():
    """The suite takes any `declared` to be by the rules, too."""
    hidden = 0
    for table in (each for each in TABLES if each.game == "cosmic"):
        game = table.started(1)
        for seat, move in random_turns(game, Random(1)):
            told, cards = game.play(seat, move).happenings, move.many("cards")
            if move.verb.startswith("power") and cards and not UNITS[move.verb].aloud:
                assert (told[0].kind, told[0].cards, told[0].text.count("?")) == ("declared", (), len(cards))
                hidden += 1
    assert hidden >= 3
