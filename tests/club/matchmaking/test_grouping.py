"""Who is grouped with whom."""

from random import Random

import pytest

from facedown.club.matchmaking.grouping import groups
from facedown.club.matchmaking.places import Place, Queue

QUEUE = Queue(game="cosmic", seats=2, preset="", rated=True)
NOW = 1_000_000


def place(player, rating=1500, waited=0, bots_after=0, at_front=False):
    """Times are in seconds."""
    times = {"since": NOW - waited * 1000, "bots_after": bots_after * 1000}
    return Place(player=player, queue=QUEUE, stream="", rating=rating, at_front=at_front, **times)


def grouped(seats, *places, blocks=()):
    found = groups(places, seats, NOW, lambda *pair: set(pair) in blocks)
    return ["".join(sorted(each.player for each in group)) for group in found if group]


def test_the_nearest_rating_is_preferred_to_a_longer_wait():
    assert grouped(2, place("a", 1500, 9), place("b", 1590, 8), place("c", 1480)) == ["ac"]


def test_equal_ratings_are_served_in_the_order_of_arrival():
    assert grouped(2, *(place(player, waited=wait) for wait, player in enumerate("edcba"))) == ["ab", "cd"]


@pytest.mark.parametrize(("gap", "wait"), [(110, 1), (400, 30), (5000, 60)])
def test_the_reach_widens_with_the_wait(gap, wait):
    assert grouped(2, place("a", 1500, wait - 1), place("b", 1500 + gap)) == []
    assert grouped(2, place("a", 1500, wait), place("b", 1500 + gap)) == ["ab"]


def test_one_who_fits_nobody_does_not_hold_up_the_rest():
    assert grouped(2, place("a", 2500, 9), place("b"), place("c")) == ["bc"]


def test_those_who_were_let_down_all_come_before_older_and_nearer_players():
    returned = place("a", 1500, 1, at_front=True), place("b", 1590, 1, at_front=True)
    assert grouped(3, place("c", 1500, 50), place("d", 1500, 40), *returned) == ["abc"]


def test_a_block_also_holds_between_two_that_a_third_would_choose():
    places = [place(player, waited=9 - wait) for wait, player in enumerate("abcd")]
    assert grouped(3, *places, blocks=[{"b", "c"}]) == ["abd"]
    assert grouped(3, *places[:3], blocks=[{"b", "c"}]) == []


def test_bots_come_only_when_their_time_has_and_only_to_those_who_asked():
    assert grouped(4, place("a", waited=9, bots_after=10)) == []
    others = place("b", waited=5, bots_after=10), place("c", waited=99)
    assert grouped(4, place("a", waited=10, bots_after=10), *others) == ["ab"]
    assert grouped(4, place("a", waited=10, bots_after=10), place("b", waited=4, bots_after=10)) == ["a"]


def test_people_of_any_rating_are_preferred_to_bots():
    assert grouped(2, place("a", 1500, 1, bots_after=1), place("b", 2500)) == ["ab"]


@pytest.mark.parametrize("seed", range(10))
def test_nobody_is_in_two_groups_and_after_a_minute_too_few_are_left_for_a_table(seed):
    random = Random(seed)
    seats, count = random.randint(2, 8), random.randint(1, 300)
    places = [place(f"p{each}", random.gauss(1500, 300), 60, 0, each % 7 == 0) for each in range(count)]
    found = list(filter(None, groups(places, seats, NOW, lambda *_: False)))
    assert {len(group) for group in found} <= {seats}
    assert len({each.player for group in found for each in group}) == seats * len(found) > count - seats
