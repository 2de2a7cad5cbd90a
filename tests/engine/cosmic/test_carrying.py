"""A claim on a revealed card tells the table nothing of the cards that seats keep face down."""

import pytest
import tomli_w

from facedown.engine.happenings import seen_by
from facedown.engine.scenario import play_scenario

HANDS = ["6 6 6 7 9 11 13 victory-boon", "1 5 8 10 12 15 19 40", "4 5 7 8 10 12 17 18"]
BOON = "p1 edict victory-boon", "p1 pass", "p2 show 8 10 12 15 40", "p3 pass"

# p1 is Filch, and p3 is Philanthropist. By name: the moves, the card that p1 claims, and another of p3's.
GIFTS = {
    "to a seat that revealed that face and folded": (
        [*BOON, "goto bet1", "p1 bet 2", "p2 fold", "p3 power philanthropist p2 {}", "p3 fold"],
        "8",
        "7",
    ),
    "to a seat that revealed that face and discarded it": (
        [*BOON, "goto draw", "p1 draw", "p2 draw 8", "goto closing", "p3 power philanthropist p2 {}"],
        "8",
        "7",
    ),
    "of the deck's only copy, from a final five": (
        ["goto show", "p3 show 8 10 12 17 18", "goto closing", "p3 power philanthropist p2 {}"],
        "18",
        "4",
    ),
}


def played(moves, claim, gift):
    moves = [*(move.format(gift) for move in moves), "goto closing", f"p1 power filch {claim}", "goto next"]
    keys = {"game": "cosmic", "preset": "as-written", "powers": ["filch", "none", "philanthropist"]}
    return play_scenario(tomli_w.dumps(keys | {"hands": HANDS, "deck": "30", "moves": moves}))


@pytest.mark.parametrize("case", GIFTS)
def test_filch_gets_its_card_and_the_table_hears_the_same_whatever_the_gift(case):
    moves, claim, other = GIFTS[case]
    same, different = (played(moves, claim, gift) for gift in (claim, other))

    assert seen_by(None, same.happenings) == seen_by(None, different.happenings)
    assert {each.seat: each.amount for each in same.happenings if each.kind == "carried"} == {
        "p1": 1,
        "p2": 1,
    }
    filch, receiver, _ = (seat["hand"] for seat in same.position()["seats"])
    assert claim in filch
    assert (claim in receiver) == (claim == "8")  # the deck has eight eights, and one 18
