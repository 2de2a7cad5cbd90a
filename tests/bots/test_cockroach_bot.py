"""The built-in bots of Cockroach Poker."""

import pytest
import tomli_w

from facedown.bots.cockroach.knowledge import Record, read_records
from facedown.bots.evidence import habit
from facedown.bots.match import Match
from facedown.bots.simulation import simulate
from facedown.bots.standings import standings
from facedown.engine.happenings import seen_by
from facedown.engine.scenario import Replay, play_scenario
from tests.bots.situations import answers


def table(*moves: str, hands: list[str], face_up=(), **options) -> Replay:
    keys = {"game": "cockroach", "hands": hands, "face_up": face_up, "options": options, "moves": moves}
    return play_scenario(tomli_w.dumps(keys))


def test_among_three_random_seats_it_loses_at_most_8_percent():
    match = Match("cockroach", ("strong", "random", "random", "random"), {}, "test")
    rows = {row.name: row for row in standings(simulate(match, 100)).bots}
    assert rows["strong"].rate.high <= 0.08


def test_it_never_accepts_a_rank_whose_every_copy_it_can_see():
    replay = table("p1 offer p2 2 as K", hands=["2", "K K K K K", "3"], face_up=["K", "", "K K"])
    assert answers(replay, "p2").keys() == {"reject"}


@pytest.mark.parametrize(("claim", "safe"), [("K", "accept"), ("7", "reject")])
def test_with_three_kings_it_makes_the_call_that_cannot_bring_a_fourth(claim, safe):
    moves = "p1 offer p2 2 as 2", "p2 peek", f"p2 pass p3 as {claim}"
    assert answers(table(*moves, hands=["2", "3", "4"], face_up=["", "", "K K K"]), "p3").keys() == {safe}


def test_it_favours_the_rank_that_would_finish_a_seat_and_varies_its_claim():
    offers = answers(table(hands=["2 5 9 K", "3", "4"], face_up=["", "", "9 9 9"]), "p1")
    claims = [offer.split()[-1] for offer in offers.elements() if offer.split()[2] == "9"]
    assert len(claims) > 60
    assert 0.2 < claims.count("9") / len(claims) < 0.8


def test_it_keeps_the_card_that_could_finish_itself():
    offers = answers(table(hands=["2 K", "3", "4"], face_up=["K K K", "K K K"]), "p1")
    assert {offer.split()[2] for offer in offers} == {"2"}


def test_a_call_shows_which_claims_in_the_chain_were_lies():
    replay = table("p1 offer p2 K as 7", "p2 peek", "p2 pass p3 as K", "p3 reject", hands=["K", "2", "3"])
    assert read_records(replay.game.seats, seen_by("p3", replay.happenings)) == {
        "p1": Record(lies=1, lately_honest=-0.5),
        "p2": Record(truths=1, lately_honest=0.5),
        "p3": Record(rejects=1),
    }


@pytest.mark.parametrize(("claims", "answer"), [("2345678", "accept"), ("9999999", "reject")])
def test_it_believes_an_honest_seat_and_not_a_liar(claims, answer):
    """Seven claims alike make a habit two chances in three, and the next the same three times in four."""
    moves = []
    for card, claim in zip("2345678", claims, strict=True):
        moves += [f"p1 offer p3 {card} as {claim}", "p3 accept"]
    moves += ["p1 offer p3 A as A", "p3 peek", "p3 pass p2 as A"]
    assert answers(table(*moves, hands=["2 3 4 5 6 7 8 A", "", ""]), "p2")[answer] > 75


def test_a_habit_is_believed_only_once_luck_is_a_poor_explanation():
    assert habit(0, 0, 0.5) == habit(9, 9, 0.5) == 0
    assert 0 < habit(3, 0, 0.5) < 0.06  # a fair coin does this one time in eight
    assert habit(20, 0, 0.5) == pytest.approx(21 / 22 - 0.5, abs=0.001)
    assert habit(0, 20, 0.5) == pytest.approx(-habit(20, 0, 0.5))


def test_easy_avoids_the_plain_blunders_and_mostly_tells_the_truth():
    impossible = table("p1 offer p2 2 as K", hands=["2", "K K K K K", "3"], face_up=["K", "", "K K"])
    assert answers(impossible, "p2", "easy").keys() == {"reject"}
    offers = answers(table(hands=["2 K", "3", "4"], face_up=["K K K"]), "p1", "easy")
    assert {offer.split()[2] for offer in offers} == {"2"}
    assert 55 < sum(offer.endswith("as 2") for offer in offers.elements()) < 85
