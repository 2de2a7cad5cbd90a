"""Table sizes, byes and repeats."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest

from facedown.club.tournaments.draw import draw, table_sizes
from facedown.club.tournaments.rounds import Pairing, Round

SECRET = bytes(range(32))


def named(count):
    return [f"p{number:03}" for number in range(count)]


def play(players, count, fewest, most, secret=SECRET, rounds=()):
    """More rounds, in which a lower number always wins."""
    rounds = list(rounds)
    for _ in range(count):
        tables, byes = draw(secret, players, rounds, fewest, most)
        places = [{player: place for place, player in enumerate(sorted(each), 1)} for each in tables]
        scored = {f"{len(rounds)}{min(each)}": Pairing(tuple(each), "scored", each) for each in places}
        rounds.append(Round(scored, tuple(byes)))
    return rounds


@pytest.mark.parametrize(
    ("players", "fewest", "most", "sizes"),
    [
        (2, 3, 4, []),
        (5, 3, 4, [4]),
        (5, 2, 4, [3, 2]),
        (7, 2, 2, [2, 2, 2]),
        (9, 3, 4, [3, 3, 3]),
        (14, 3, 4, [4, 4, 3, 3]),
        (8, 3, 3, [3, 3]),
    ],
)
def test_tables_are_as_few_and_as_even_as_can_be(players, fewest, most, sizes):
    assert table_sizes(players, fewest, most) == sizes


@pytest.mark.parametrize("seed", range(20))
def test_every_player_is_drawn_once_a_round(seed):
    random = Random(seed)
    fewest = random.randint(2, 3)
    players, most = named(random.randint(fewest, 60)), random.randint(fewest, 8)
    for round_ in play(players, 4, fewest, most, random.randbytes(32)):
        tables = [each.players for each in round_.tables.values()]
        assert sorted([*round_.byes, *(player for table in tables for player in table)]) == players
        sizes = set(map(len, tables))
        assert fewest <= min(sizes) <= max(sizes) <= min(most, min(sizes) + 1)
        assert len(round_.byes) < fewest


def test_winners_meet_winners():
    first, second = play(named(16), 2, 2, 2)
    winners = {min(each.players) for each in first.tables.values()}
    assert all(len(winners.intersection(each.players)) in (0, 2) for each in second.tables.values())


@pytest.mark.parametrize(("players", "rounds", "seats"), [(4, 3, 2), (16, 5, 2), (200, 5, 4)])
def test_nobody_meets_twice_where_there_is_room(players, rounds, seats):
    tables = (each for round_ in play(named(players), rounds, 2, seats) for each in round_.tables.values())
    assert (
        max(Counter(pair for each in tables for pair in combinations(sorted(each.players), 2)).values()) == 1
    )


@pytest.mark.parametrize(("players", "seats"), [(3, 2), (7, 2), (5, 3)])
def test_nobody_gets_another_bye_before_all_have_had_as_many(players, seats):
    byes = Counter(dict.fromkeys(named(players), 0))
    for round_ in play(named(players), 2 * players, seats, seats):
        byes.update(round_.byes)
        assert max(byes.values()) - min(byes.values()) <= 1
    assert min(byes.values()) >= 2


def test_staying_away_for_a_round_does_not_earn_the_bye():
    *stayers, away = named(5)
    for seed in range(20):
        secret = Random(seed).randbytes(32)
        rounds = play([*stayers, away], 1, 2, 2, secret, play(stayers, 2, 2, 2, secret))
        assert rounds[-1].byes == ("p003",)  # it has lost both games, and so has as few points as the other


def test_the_draw_depends_on_the_secret_and_not_on_the_order_of_signing_up():
    players = named(12)
    assert draw(SECRET, players, [], 3, 4) == draw(SECRET, players[::-1], [], 3, 4)
    assert draw(SECRET, players, [], 3, 4) != draw(bytes(32), players, [], 3, 4)
