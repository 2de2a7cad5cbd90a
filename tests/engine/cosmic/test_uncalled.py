"""A stake that nobody called is told apart from what its seat wins."""

import pytest
import tomli_w

from facedown.engine.scenario import play_scenario

HANDS = ["6 6 6 7 9 11 13 rebirth", "4 8 8 8 8 14 16 20", "1 5 7 10 12 15 19 40"]
SHORT_ANTE = {"options": {"ante": 5}, "chips": [100, 2]}
TWO_SHORT_ANTES = SHORT_ANTE | {"seats": 3, "chips": [100, 2, 3], "powers": ["magnet", "none", "none"]}


def played(moves, seats=2, **keys):
    keys = {"game": "cosmic", "powers": ["none"] * seats, "hands": HANDS[:seats]} | keys
    return play_scenario(tomli_w.dumps(keys | {"moves": f"goto {moves}; goto closing".split("; ")}))


@pytest.mark.parametrize(
    ("moves", "keys", "returned", "won"),
    [
        ("bet1; p1 bet 99; p2 fold", {}, 99, 2),
        ("bet1; p1 bet 5; p2 raise 20; p1 raise 50; p2 fold", {}, 30, 42),
        ("bet1; p1 bet 5; p2 call; goto bet2; p1 bet 10; p2 fold", {}, 10, 12),
        ("bet1; p1 check; p2 fold", {}, 0, 2),
        ("bet1; p1 bet 7; p2 fold", {"options": {"ante": 0}}, 7, 0),
        ("bet1; p1 bet 7; p2 fold", {"dead_money": 30}, 7, 32),
        # Macron antes 1 chip, and pays 3 for a bet of 12.
        ("bet1; p1 bet 12; p2 fold", {"powers": ["macron", "none"]}, 3, 2),
        # Rebirth has taken back p1's ante and bet of 5: the pot has the 45 of its raise, and p2's 21.
        ("bet1; p1 bet 5; p2 raise 20; p1 edict rebirth; p1 raise 50; p2 fold", {}, 30, 36),
        # A bet that Magnet folds is lost, and so is won.
        (
            "bet1; p1 check; p2 bet 9; p1 power magnet p2 fold; p2 pass",
            {"powers": ["magnet", "none"]},
            0,
            11,
        ),
        # p2's lost bet of 50 does not call p1's bet in the next round.
        (
            "bet1; p1 check; p2 bet 50; p3 power magnet p2 fold; goto bet2; p1 bet 4; p3 fold",
            {"seats": 3, "powers": ["none", "none", "magnet"]},
            4,
            53,
        ),
        # p2 is all-in for an ante of 2, and wins 4. Nobody met the other 3 of p1's ante.
        ("showdown", SHORT_ANTE, 3, 0),
        # p3 did meet them, so p1's sixes win a side pot of 6.
        ("showdown", SHORT_ANTE | {"seats": 3, "chips": [100, 2, 100]}, 0, 6),
        # p3 met one of them, and is made to fold.
        ("interval; p1 power magnet p3 fold", TWO_SHORT_ANTES, 2, 2),
    ],
)
def test_the_view_says_how_much_of_a_payment_is_only_returned(moves, keys, returned, won):
    payments = played(moves, **keys).game.public_view()["settlement"]["payments"]
    assert [(each["amount"], each["uncalled"]) for each in payments if each["seat"] == "p1"] == [
        (returned + won, returned)
    ]
    assert sum(each["uncalled"] for each in payments) == returned


@pytest.mark.parametrize(
    ("moves", "keys", "sentence"),
    [
        (
            "bet1; p1 bet 99; p2 fold",
            {},
            "p1 has its uncalled 99-chip stake returned, and wins the 2-chip pot (last seat): 101 in all.",
        ),
        ("bet1; p1 check; p2 fold", {}, "p1 gets 2 from the pot (last seat)."),
        ("showdown", SHORT_ANTE, "p1 has its uncalled stake of 3 returned from side pot 1."),
        (
            "interval; p1 power magnet p3 fold",
            TWO_SHORT_ANTES,
            "p1 has its uncalled 2-chip stake returned, "
            "and wins the 2-chip side pot 1 (best five): 4 in all.",
        ),
    ],
)
def test_the_story_says_it_too(moves, keys, sentence):
    assert [each.text for each in played(moves, **keys).happenings if each.kind == "paid"][-1] == sentence


def test_the_stored_result_and_the_happening_s_amount_keep_the_whole_payment():
    replay = played("bet1; p1 bet 99; p2 fold; goto next")
    payment = {"rule": "last-seat", "seat": "p1", "amount": 101, "pot": 0, "payer": ""}
    assert replay.results[0]["settlement"]["payments"] == [payment]
    assert next(each.amount for each in replay.happenings if each.kind == "paid") == 101
