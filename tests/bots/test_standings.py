"""Rates, chips and their intervals."""

import pytest

from facedown.bots.match import Finish, Outcome
from facedown.bots.standings import Estimate, standings, wilson


@pytest.mark.parametrize(("successes", "trials"), [(81, 263), (0, 20), (1, 29), (50, 50)])
def test_each_end_of_the_interval_lies_196_standard_errors_from_the_rate(successes, trials):
    found = wilson(successes, trials)
    assert found.low < found.high
    for end in (found.low, found.high):
        squared_error = end * (1 - end) / trials
        assert (successes / trials - end) ** 2 == pytest.approx(1.959964**2 * squared_error, abs=1e-7)


def test_a_game_is_one_sample_however_many_seats_a_bot_holds():
    games = [
        [Finish("a", 1, 200, "mind"), Finish("b", 0, 100, "aura"), Finish("b", 0, 0, "")],
        [Finish("a", 0.5, 150, "aura"), Finish("b", 0.5, 150, "mind"), Finish("b", 0, 0, "")],
    ]
    result = standings(Outcome("first", finishes) for finishes in games)
    assert [(row.name, row.games, row.rate.mean, row.chips.mean) for row in result.bots + result.powers] == [
        ("a", 2, 0.75, 175),
        ("b", 2, 0.125, 62.5),
        ("mind", 2, 0.75, 175),
        ("aura", 2, 0.25, 125),
    ]
    # 200 and 150 have a standard error of 25.
    assert (result.bots[0].chips.low, result.bots[0].chips.high) == pytest.approx((126, 224), abs=0.01)


def test_one_game_gives_no_interval_for_chips():
    assert standings([Outcome("first", [Finish("a", 1, 7, None)])]).bots[0].chips == Estimate(7, None, None)


def test_where_there_is_only_a_loser_the_rarest_loser_is_best():
    result = standings([Outcome("loses", [Finish("a", 1, None, None), Finish("b", 0, None, None)])])
    assert [(row.name, row.chips) for row in result.bots] == [("b", None), ("a", None)]
    assert result.powers == []
