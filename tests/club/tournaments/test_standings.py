"""Points and tie-breaks."""

import pytest

from facedown.club.tournaments.rounds import Pairing, Round
from facedown.club.tournaments.standings import POINT, points_for, standings


def won(*players, **how):
    """A table at which they came in this order."""
    return Pairing(players, "scored", {player: place for place, player in enumerate(players, 1)}, **how)


def round_of(*pairings, byes=()):
    return Round({"".join(each.players): each for each in pairings}, byes)


def shown(players, *rounds):
    return [(each.rank, each.player, each.points / POINT) for each in standings(players, rounds)]


@pytest.mark.parametrize(
    ("places", "points"),
    [
        ([1, 2], [1, 0]),
        ([1, 1], [1 / 2, 1 / 2]),
        ([1, 1, 1, 4], [1, 1, 1, 0]),
        ([1, 2, 3, 4], [1, 2 / 3, 1 / 3, 0]),
        ([1, 2, 2, 4], [1, 1 / 2, 1 / 2, 0]),
    ],
)
def test_a_game_brings_the_share_that_was_beaten(places, points):
    assert [points_for(place, places) / POINT for place in places] == points


def test_equal_points_are_parted_by_the_opponents_points():
    rounds = round_of(won(*"ab"), won(*"cd"), won(*"ef")), round_of(won(*"ac"), won(*"de"), won(*"bf"))
    # b met players with 2 and 0 points, c 1 and 2, d 1 and 1, and e 0 and 1.
    expected = [(1, "a", 2), (2, "c", 1), (3, "b", 1), (3, "d", 1), (5, "e", 1), (6, "f", 0)]
    assert shown("abcdef", *rounds) == expected


def test_a_point_that_was_played_for_ranks_above_a_bye():
    assert shown("cab", round_of(won(*"ab"), byes=("c",))) == [(1, "a", 1), (2, "c", 1), (3, "b", 0)]


def test_a_void_game_brings_neither_points_nor_opponents():
    first, second = round_of(won(*"ab"), won(*"cd")), round_of(won(*"ca", voided=True), won(*"bd"))
    assert shown("abcd", first, second) == [(1, "a", 1), (2, "b", 1), (3, "c", 1), (4, "d", 0)]


def test_a_missed_table_brings_a_point_only_to_who_came_and_got_no_other():
    alone = Pairing(("a", "b"), "missed", walkovers=("a",))
    tables = round_of(alone, Pairing(("c", "d", "e"), "missed"), won(*"dc", replaces="cde"))
    kinds = {each.player: (each.scores[0].kind, each.points / POINT) for each in standings("abcde", [tables])}
    assert kinds == {
        "a": ("walkover", 1),
        "b": ("absent", 0),
        "c": ("played", 0),
        "d": ("played", 1),
        "e": ("absent", 0),
    }
