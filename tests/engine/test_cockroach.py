"""The rules of Cockroach Poker."""

from collections import Counter
from itertools import product
from random import Random

import pytest
import tomli_w

from facedown.engine import BadSetup, Generator, IllegalMove
from facedown.engine.cockroach import Cockroach, CockroachOptions, CockroachSetup
from facedown.engine.happenings import seen_by
from facedown.engine.scenario import Replay, play_scenario
from tests.engine.chance import looks_uniform
from tests.engine.tables import TABLES, Table, random_turns

RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
CREATURES = ["bat", "cockroach", "fly", "rat", "scorpion", "spider", "stink-bug", "toad"]


def play(*moves: str, hands=("K 7", "2 3", "4 5"), face_up=(), **options) -> Replay:
    keys = {"game": "cockroach", "hands": hands, "face_up": face_up, "options": options, "moves": moves}
    return play_scenario(tomli_w.dumps(keys))


def face_up(replay: Replay) -> list[list[str]]:
    return [seat["face_up"] for seat in replay.position()["seats"]]


def waiting(replay: Replay) -> list[str]:
    return replay.position()["waiting"]


def all_cards(game: Cockroach) -> Counter:
    position = game.position()
    lying = [card for seat in position["seats"] for card in seat["hand"] + seat["face_up"]]
    return Counter(filter(None, [*lying, position["card"]]))


@pytest.mark.parametrize(
    ("deck", "seats", "cards", "sizes"),
    [
        ("standard", 3, RANKS * 8, [35, 35, 34]),
        ("standard", 12, RANKS * 8, [9] * 8 + [8] * 4),
        ("jokers", 5, RANKS * 8 + ["joker"] * 4, [22, 22, 22, 21, 21]),
        ("creatures", 6, CREATURES * 8, [11, 11, 11, 11, 10, 10]),
    ],
)
def test_the_whole_deck_is_dealt_from_p1_who_begins(deck, seats, cards, sizes):
    game = Table("cockroach", seats, {"deck": deck}).started(0)
    assert all_cards(game) == Counter(cards)
    assert [seat["hand_size"] for seat in game.view(None)["seats"]] == sizes
    assert list(game.waiting) == ["p1"]


@pytest.mark.parametrize("table", [table for table in TABLES if table.game == "cockroach"], ids=str)
def test_every_card_is_always_in_one_place(table):
    game = table.started(0)
    deck = all_cards(game)
    for seat, move in random_turns(game, Random(0)):
        game.play(seat, move)
        assert all_cards(game) == deck


@pytest.mark.parametrize(
    ("claim", "answer", "taken"),
    [
        ("K", "accept", [["K"], [], []]),
        ("7", "reject", [["K"], [], []]),
        ("K", "reject", [[], [], ["K"]]),
        ("7", "accept", [[], [], ["K"]]),
    ],
)
def test_a_right_call_sends_the_card_back_and_a_wrong_one_keeps_it(claim, answer, taken):
    replay = play(f"p1 offer p3 K as {claim}", f"p3 {answer}")
    assert face_up(replay) == taken
    assert replay.position()["seats"][0]["hand"] == ["7"]


@pytest.mark.parametrize(("answer", "taken"), [("accept", [[], ["K"], []]), ("reject", [[], [], ["K"]])])
def test_after_a_peek_only_the_latest_claim_counts_and_the_first_offerer_is_safe(answer, taken):
    assert face_up(play("p1 offer p2 K as 7", "p2 peek", "p2 pass p3 as K", f"p3 {answer}")) == taken


@pytest.mark.parametrize(("answer", "loser"), [("accept", "p1"), ("reject", "p2")])
def test_the_fourth_card_loses_for_the_offerer_as_for_the_recipient(answer, loser):
    replay = play("p1 offer p2 K as K", f"p2 {answer}", face_up=["K K K", "K K K"])
    assert replay.position().items() >= {"over": True, "loser": loser, "waiting": []}.items()
    assert replay.results == [{"loser": loser}]


def test_four_cards_of_mixed_ranks_do_not_lose():
    assert waiting(play("p1 offer p2 K as K", "p2 accept", face_up=["K K 7 7 7"])) == ["p2"]


@pytest.mark.parametrize("count", range(2, 9))
def test_losing_count(count):
    moves = "p1 offer p2 K as K", "p2 accept"
    assert play(*moves, face_up=["K " * (count - 1)], losing_count=count).position()["loser"] == "p1"
    assert not play(*moves, face_up=["K " * (count - 2)], losing_count=count).game.over


def test_the_last_seat_that_has_not_seen_the_card_must_call():
    replay = play("p1 offer p2 K as 7", "p2 peek", "p2 pass p3 as Q")
    assert [choice.verb for choice in replay.game.prompt("p3").choices] == ["accept", "reject"]
    with pytest.raises(IllegalMove, match="no seat is left that has not seen the card"):
        replay.play("p3 peek")


@pytest.mark.parametrize(
    ("moves", "rule"),
    [
        (["p2 offer p1 2 as 2"], "not the turn of p2: the table waits for p1"),
        (["p1 offer p1 K as K"], "another seat that has not seen it. 'p1' is not among p2 p3"),
        (["p1 offer p4 K as K"], "'p4' is not among p2 p3"),
        (["p1 offer p2 A as K"], "a card that it holds. 'A' is not among 7 K"),
        (["p1 offer p2 K as joker"], "A claim is a rank"),
        (["p1 accept"], "p1 has the token and must offer"),
        (["p1 offer p2 K as K", "p2 pass p3 as K"], "must peek at the card before"),
        (["p1 offer p2 K as K", "p2 offer p3 2 as K"], "already on offer"),
        (["p1 offer p2 K as K", "p2 peek", "p2 accept"], "has peeked, so it must pass"),
        (["p1 offer p2 K as K", "p2 peek", "p2 peek"], "has peeked, so it must pass"),
        (["p1 offer p2 K as K", "p2 peek", "p2 pass p1 as K"], "'p1' is not among p3"),
    ],
)
def test_a_refusal_names_its_rule(moves, rule):
    with pytest.raises(IllegalMove, match=f"Move {len(moves)}, .*{rule}"):
        play(*moves)


@pytest.mark.parametrize(
    ("lead", "answer", "leader"),
    [
        ("clockwise", "accept", "p2"),
        ("clockwise", "reject", "p2"),
        ("taker", "accept", "p3"),
        ("taker", "reject", "p4"),
    ],
)
def test_who_begins_the_next_round(lead, answer, leader):
    moves = "p1 offer p3 K as K", "p3 peek", "p3 pass p4 as K", f"p4 {answer}"
    assert waiting(play(*moves, hands=["K 2", "3", "4", "5"], lead=lead)) == [leader]


def test_an_empty_hand_is_skipped_but_still_gets_offers():
    replay = play("p1 offer p2 K as K", "p2 reject", hands=["K 2", "", "4"])
    assert (face_up(replay), waiting(replay)) == ([[], ["K"], []], ["p3"])
    replay.play("p3 offer p2 4 as 4", "p2 peek", "p2 pass p1 as 5", "p1 reject")
    assert (face_up(replay), waiting(replay)) == ([[], ["4", "K"], []], ["p1"])


def test_a_taker_with_no_cards_hands_the_lead_on_clockwise():
    assert waiting(play("p1 offer p3 K as K", "p3 reject", hands=["K 2", "3", "", "5"], lead="taker")) == [
        "p4"
    ]


def test_nobody_loses_when_every_hand_is_empty():
    replay = play("p1 offer p2 K as K", "p2 accept", hands=["K", "", ""])
    assert replay.position().items() >= {"over": True, "loser": None}.items()
    assert replay.results == [{"loser": None}]


def test_a_fourth_card_still_loses_when_it_is_the_last_card():
    replay = play(
        "p1 offer p3 K as K", "p3 reject", hands=["K", "", ""], face_up=["", "", "K K K"], empty_hand="lose"
    )
    assert replay.position()["loser"] == "p3"


@pytest.mark.parametrize(("lead", "loser"), [("clockwise", "p2"), ("taker", "p1")])
def test_a_seat_that_must_begin_with_no_cards_may_lose(lead, loser):
    replay = play("p1 offer p3 K as K", "p3 accept", hands=["K", "", "4"], lead=lead, empty_hand="lose")
    assert replay.position()["loser"] == loser


def test_an_empty_hand_does_not_lose_until_it_must_begin():
    assert waiting(play("p1 offer p3 K as K", "p3 accept", hands=["K", "2", ""], empty_hand="lose")) == ["p2"]


def test_jokers_and_creatures_are_ranks_like_any_other():
    assert face_up(play("p1 offer p2 joker as joker", "p2 accept", hands=["joker", "2", "3"], deck="jokers"))[
        0
    ] == ["joker"]
    boxed = play("p1 offer p2 rat as Stink Bug", "p2 accept", hands=["rat", "bat", "fly"], deck="creatures")
    assert face_up(boxed)[1] == ["rat"]


def test_as_written_all_108_cards_are_dealt():
    seats = play_scenario('game = "cockroach"\nseats = 4\npreset = "as-written"').position()["seats"]
    assert [len(seat["hand"]) for seat in seats] == [27] * 4


def test_the_boxed_preset_can_be_overridden():
    expected = CockroachOptions(deck="creatures", lead="taker", empty_hand="lose", losing_count=4)
    assert Cockroach.read_options({}, "boxed") == expected
    assert Cockroach.read_options({"lead": "clockwise"}, "boxed").lead == "clockwise"


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("deck", "tarot"),
        ("lead", 1),
        ("empty_hand", ""),
        ("losing_count", 1),
        ("losing_count", 9),
        ("losing_count", "4"),
    ],
)
def test_a_bad_option_is_named(key, value):
    with pytest.raises(BadSetup, match=f"The option '{key}' is wrong"):
        Cockroach.read_options({key: value})


def test_only_seats_that_sent_or_peeked_know_the_travelling_card():
    replay = play("p1 offer p2 K as 7", "p2 peek", "p2 pass p3 as Q", hands=["K 7", "2", "3", "4"])
    for viewer, knows in [("p1", True), ("p2", True), ("p3", False), ("p4", False), (None, False)]:
        assert ("'K'" in repr(replay.game.view(viewer))) == knows
        assert any("K" in each.cards for each in seen_by(viewer, replay.happenings)) == knows
    assert replay.game.view(None) == {
        "seats": [{"seat": f"p{n}", "hand_size": 1, "face_up": []} for n in (1, 2, 3, 4)],
        "token": "p1",
        "loser": "",
        "chain": [{"seat": "p1", "target": "p2", "claim": "7"}, {"seat": "p2", "target": "p3", "claim": "Q"}],
        "seen": ["p1", "p2"],
    }


def test_the_default_answer_is_to_accept():
    assert play("p1 offer p2 K as 7").game.prompt("p2").default.verb == "accept"


def _started(seed: int, *hands: str) -> Cockroach:
    game = Cockroach(len(hands), CockroachOptions(), Generator(seed.to_bytes(4)))
    game.start(CockroachSetup(hands=list(hands)))
    return game


def test_a_default_offer_is_uniform_over_card_target_and_claim_together():
    defaults = [_started(seed, "2 K A", "", "").prompt("p1").default for seed in range(2000)]
    drawn = [(move.one("card"), move.one("target"), move.one("claim")) for move in defaults]
    assert looks_uniform(drawn, product(["2", "K", "A"], ["p2", "p3"], RANKS))


def test_a_default_pass_is_uniform_and_the_same_whatever_the_card():
    def default(seed: int, card: str) -> tuple[str, str]:
        game = _started(seed, card, "", "", "")
        game.apply("p1", f"offer p2 {card} as 7")
        game.apply("p2", "peek")
        move = game.prompt("p2").default
        return move.one("target"), move.one("claim")

    drawn = [default(seed, "K") for seed in range(700)]
    assert looks_uniform(drawn, product(["p3", "p4"], RANKS))
    assert drawn[:50] == [default(seed, "2") for seed in range(50)]
