"""The ranking against a brute-force ranker that shares no code with it."""

from itertools import combinations, combinations_with_replacement, groupby, pairwise, permutations
from random import Random

import pytest

from facedown.engine.cosmic.cards import DECK, in_order
from facedown.engine.cosmic.ranking import best, default_five, rank, strength

NUMBERS = [0, 1, *range(4, 21), 30, 40]
EDICTS = ("finder", "keeper", "plague", "sanity", "unzap")

# From high to low. Each test reads the five from the left, so trying every order finds the groups.
PATTERNS = {
    "five-of-a-kind": lambda a, b, c, d, e: a == b == c == d == e,
    "four-of-a-kind": lambda a, b, c, d, e: a == b == c == d,
    "full-house": lambda a, b, c, d, e: a == b == c and d == e,
    "straight": lambda a, b, c, d, e: a == b + 1 == c + 2 == d + 3 == e + 4,
    "three-of-a-kind": lambda a, b, c, d, e: a == b == c,
    "two-pair": lambda a, b, c, d, e: a == b and c == d,
    "pair": lambda a, b, c, d, e: a == b,
    "high-card": lambda a, b, c, d, e: True,
}


def brute_force(numbers: tuple[int, ...]) -> tuple[int, tuple[int, ...], str]:
    missing = (-10, -20, -30, -40, -50)[: 5 - len(numbers)]  # lower than any card, and alike to none
    orders = list(permutations(sorted((*numbers, *missing), reverse=True)))
    for place, (name, fits) in enumerate(PATTERNS.items()):
        if fitting := [order for order in orders if fits(*order)]:
            return -place, max(fitting), name
    raise AssertionError


def cards(numbers: tuple[int, ...]) -> tuple[str, ...]:
    return in_order(str(number) if number else EDICTS[place] for place, number in enumerate(numbers))


def test_every_distinct_five_and_every_shorter_hand_is_ranked_as_by_brute_force():
    """A table may choose its deck, so this takes up to five of every number."""
    fives = [five for size in range(6) for five in combinations_with_replacement(NUMBERS, size)]
    assert len(fives) == 65_780
    ladder = [(cards(five), name) for (*_, name), five in sorted((brute_force(five), five) for five in fives)]
    assert all(rank(five) == name for five, name in ladder)
    assert all(a < b for a, b in pairwise(strength(five, False) for five, _ in ladder))
    # Playing low, a longer hand goes first, and hands of one length are in exactly the reverse order.
    reverse = sorted((five for five, _ in reversed(ladder)), key=len)
    assert all(a < b for a, b in pairwise(strength(five, True) for five in reverse))


@pytest.mark.parametrize(
    ("five", "name"),
    [
        ("16 17 18 19 20", "straight"),
        ("18 19 20 30 40", "high-card"),
        ("1 4 5 6 plague", "high-card"),
        ("1 4 5 plague unzap", "pair"),
        ("6 6 6 6 C", "compromise"),
        ("", "high-card"),
    ],
)
def test_the_name_of_a_rank(five, name):
    assert rank(tuple(five.split())) == name


def test_equal_fives_tie_whichever_edicts_they_hold_and_a_compromise_never_wins():
    fives = {
        "a": ("4", "finder", "plague"),
        "b": ("4", "keeper", "unzap"),
        "c": ("6", "6", "6", "C"),
        "d": ("40",),
    }
    assert best(fives, low_ball=False) == ["a", "b"]
    assert best({"c": fives["c"]}, low_ball=False) == []


@pytest.mark.parametrize("low_ball", [False, True])
def test_the_default_five_is_the_best_of_all_fives(low_ball):
    random, deck = Random(0), [card for card, copies in DECK.items() for _ in range(copies)]
    narrow = [[*map(str, range(low, low + width)), "C"] * 5 for low in (4, 15) for width in (2, 3, 5, 6)]
    for _ in range(3000):
        hand = in_order(random.sample(random.choice([deck, deck, deck, *narrow]), random.randint(0, 10)))
        fives = sorted(set(combinations(hand, min(5, len(hand)))), key=lambda five: five.count("C"))
        fewest = list(next(groupby(fives, key=lambda five: five.count("C")))[1])
        chosen = default_five(hand, low_ball)
        assert chosen in fewest
        if "C" not in chosen:
            assert strength(chosen, low_ball) == max(strength(five, low_ball) for five in fewest)


def test_the_default_five_takes_edicts_in_alphabetical_order():
    hand = in_order(["4", "6", "8", "10", "unzap", "finder", "plague"])
    assert default_five(hand, True) == ("4", "6", "8", "10", "finder")
