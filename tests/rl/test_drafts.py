"""The steps of a move reach every legal move, and no other."""

import pytest

from facedown.engine import Choice, Pick, Range, Split
from facedown.engine.prompts import match_choice
from facedown.rl.drafts import Draft
from facedown.testing.fillings import fillings


def reached(choices, taken=()):
    draft = Draft(choices)
    for token in taken:
        draft.take(token)
    if draft.move:
        return [draft.move]
    assert len(draft.allowed) > 1 or not taken
    return [move for token in draft.allowed for move in reached(choices, (*taken, token))]


CARDS = Pick("cards", "card", ("K", "K", "7"), 0, 3)


@pytest.mark.parametrize(
    "choices",
    [
        [Choice("fold"), Choice("bet", (Range("amount", 7, 213),))],
        [Choice("bet", (Range("amount", 0, 10),))],
        [Choice("bet", (Range("amount", 95, 105),))],
        [Choice("draw", (CARDS, Pick("keep", "card", ("2", "3"), 0, 2, within="cards")))],
        [Choice("levy", (Split("shares", 12, {"p1": 11, "p2": 3, "p3": 0, "p4": 12}),))],
        [Choice("show"), Choice("show", (Pick("target", "seat", ("p1", "p2")),))],
        [
            Choice("bid", (Range("count", 2, 12), Pick("face", "word", ("2", "3")))),
            Choice("bid", (Range("count", 1, 1), Pick("face", "word", ("3",)))),
        ],
    ],
)
def test_the_steps_reach_exactly_the_legal_moves(choices):
    def lines(moves):
        return {match_choice("p1", tuple(choices), move, None).text for move in moves}

    assert lines(reached(choices)) == lines(move for choice in choices for move in fillings(choice))
