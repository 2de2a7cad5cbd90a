"""The built-in bots of Cockroach Poker."""

from random import Random
from statistics import fmean

import pytest
import tomli_w

from facedown.bots.cockroach import strong
from facedown.bots.cockroach.features import lone_peril
from facedown.bots.cockroach.habits import FIRST_FUND, NO, YES, note, reliance
from facedown.bots.cockroach.knowledge import read_knowledge
from facedown.bots.match import Match
from facedown.bots.simulation import simulate
from facedown.bots.standings import standings
from facedown.engine.scenario import Replay, play_scenario
from tests.bots.situations import answers, situation
from tests.engine.tables import Table

HAND = "2 3 4 5 6 7 8 9 10 J Q K A"
KING = 11  # its place among the ranks, from 2 to A


def table(*moves: str, hands: list[str], face_up=(), **options) -> Replay:
    keys = {"game": "cockroach", "hands": hands, "face_up": face_up, "options": options, "moves": moves}
    return play_scenario(tomli_w.dumps(keys))


def test_among_three_random_seats_it_loses_at_most_8_percent():
    match = Match("cockroach", ("strong", "random", "random", "random"), {}, "test")
    rows = {row.name: row for row in standings(simulate(match, 100)).bots}
    assert rows["strong"].rate.high <= 0.08


def test_a_rival_that_believes_only_its_most_dangerous_rank_does_no_better_than_par():
    contrarian = "training.cockroach.rivals:contrarian"
    match = Match("cockroach", (contrarian, "strong", "strong", "strong"), {}, "test")
    rows = {row.name: row for row in standings(simulate(match, 60)).bots}
    assert rows[contrarian].rate.low >= 0.25


def test_it_never_accepts_a_rank_whose_every_copy_it_can_see():
    replay = table("p1 offer p2 2 as K", hands=["2", "K K K K K", "3"], face_up=["K", "", "K K"])
    assert answers(replay, "p2").keys() == {"reject"}


@pytest.mark.parametrize(("claim", "safe"), [("K", "accept"), ("7", "reject")])
@pytest.mark.parametrize("piles", [["", "", ""], ["2 3 4 4", "5 5 6 7", "8 8 10 J"]])
def test_with_three_kings_it_prefers_the_call_that_cannot_bring_a_fourth(claim, safe, piles):
    """At the first table a rule sees to that, and at the second the networks alone."""
    moves = "p1 offer p2 2 as K", "p2 peek", "p2 pass p3 as K", "p3 peek", f"p3 pass p4 as {claim}"
    replay = table(*moves, hands=[HAND] * 4, face_up=[*piles, "K K K"])
    assert answers(replay, "p4")[safe] > 60


@pytest.mark.parametrize(
    ("hand", "own", "other", "peril"),
    [
        ("2", "K K K", "7", KING),
        ("2", "K K", "7", -1),
        ("2", "K K K", "7 7", -1),
        ("2", "K K K 9 9 9", "7", -1),
        ("K K K K K", "K K K", "7", -1),
    ],
)
def test_a_peril_is_lone_if_just_one_rank_can_finish_the_seat_and_no_rival_has_a_pair(
    hand, own, other, peril
):
    replay = table(hands=[hand, "3", "4"], face_up=[own, other])
    assert lone_peril(knowledge(replay, "p1")) == peril


def leads(piles: dict[str, str]) -> list[list[str]]:
    """The target and the card of 1,000 offers by p1."""
    offers = answers(table(hands=[HAND] * 4, face_up=list(piles.values())), "p1", seeds=1000)
    return [offer.split()[1:3] for offer in offers.elements()]


def test_in_mid_game_it_adds_to_its_rivals_piles():
    piles = {"p1": "2 3 4 4", "p2": "5 5 6 7", "p3": "9 9 Q 2", "p4": "8 8 10 J"}
    assert sum(card in piles[target].split() for target, card in leads(piles)) > 750


def test_it_sends_the_card_that_would_finish_a_seat_by_way_of_the_others():
    """Offered a nine at once, that seat would peek and pass it on. The last seat to get a card must call."""
    aims = leads({"p1": "2 3 4 4", "p2": "5 5 6 7", "p3": "9 9 9 2", "p4": "8 8 10 J"})
    assert sum(card == "9" and target != "p3" for target, card in aims) > 750


@pytest.fixture(scope="module")
def played():
    """Each move of 60 games among four strong seats, with its situation and the card that was travelling."""
    moves = []
    for seed in range(60):
        game, random = Table("cockroach", 4).new(seed), Random(seed)
        story = game.start().happenings
        while not game.over:
            [seat] = game.waiting
            move = strong(asked := situation(game, seat, story, random))
            moves.append((asked, move, game.position().get("card")))
            story += game.apply(seat, move).happenings
    return moves


def leads_in(played):
    """The leader's hand, its rivals' piles, the target and the card of each offer."""
    for asked, move, _ in played:
        if move.verb == "offer":
            piles = {each["seat"]: each["face_up"] for each in asked.view["seats"]}
            del piles[asked.seat]
            yield asked.view["hand"], piles, move.one("target"), move.one("card")


def test_in_whole_games_it_leads_the_ranks_of_its_rivals_piles(played):
    """It seldom aims at the seat with that pile, which a blind choice does a third of the time or more."""
    adds, by_chance, is_direct = [], [], []
    for hand, piles, target, card in leads_in(played):
        face_up = [rank for pile in piles.values() for rank in pile]
        if 6 <= len(face_up) <= 15:
            adds.append(card in face_up)
            by_chance.append(fmean(rank in face_up for rank in hand))
            is_direct += [card in piles[target]] * adds[-1]
    assert len(adds) > 200
    assert fmean(adds) > 0.85 > 2 * fmean(by_chance)
    assert fmean(is_direct) < 0.25


def test_in_whole_games_a_finishing_card_goes_by_way_of_the_others(played):
    """Offered it at once, the seat would peek and pass it on. The last seat to get a card must call."""
    is_indirect, by_chance = [], []
    for hand, piles, target, card in leads_in(played):
        finishers = {rank for pile in piles.values() for rank in pile if pile.count(rank) == 3}
        if finishers & set(hand):
            by_chance.append(fmean(rank in finishers for rank in hand))
        if card in finishers:
            is_indirect.append(piles[target].count(card) < 3)
    assert len(by_chance) > 100
    assert len(is_indirect) / len(by_chance) > 0.4 > 2 * fmean(by_chance)
    assert fmean(is_indirect) > 0.9


def test_about_half_of_the_claims_that_must_be_called_are_true(played):
    """Otherwise one call would always pay."""
    were_true = [
        asked.view["chain"][-1]["claim"] == card
        for asked, _, card in played
        if asked.prompt.offers("accept") and not asked.prompt.offers("peek")
    ]
    assert 0.35 < fmean(were_true) < 0.65


def test_in_mid_game_it_keeps_the_card_that_could_finish_only_itself():
    offers = answers(table(hands=[HAND] * 4, face_up=["K K K", "2 3 4 4", "5 5 6 7", "8 8 10 J"]), "p1")
    assert "K" not in {offer.split()[2] for offer in offers}


@pytest.mark.parametrize(("hand", "sent"), [("2 K", "2"), ("K", "K")])
def test_it_leads_a_card_that_could_finish_itself_only_if_it_has_no_other(hand, sent):
    offers = answers(table(hands=[hand, "3", "4"], face_up=["K K K", "K K K"]), "p1")
    assert {offer.split()[2] for offer in offers} == {sent}


def knowledge(replay, seat):
    return read_knowledge(situation(replay.game, seat, replay.happenings, Random(0)))


def test_a_call_shows_which_claims_in_the_chain_were_lies():
    replay = table("p1 offer p2 K as 7", "p2 peek", "p2 pass p3 as K", "p3 reject", hands=["K", "2", "3"])
    known = knowledge(replay, "p2")
    assert [(each[YES], each[NO]) for each in known.honesty] == [(0, 1), (1, 0), (0, 0)]
    assert [(each[YES], each[NO]) for each in known.trust] == [(0, 0), (0, 0), (0, 1)]


def test_it_counts_the_cards_rightly_when_it_remembers_only_the_end_of_a_round():
    replay = table("p1 offer p2 K as 7", "p2 accept", hands=["K", "2", "3"], face_up=["", "K K"])
    for forgotten in range(len(replay.happenings) + 1):
        known = read_knowledge(situation(replay.game, "p2", replay.happenings[forgotten:], Random(0)))
        assert (known.in_play[KING], known.harm[1][KING]) == (5, 1)


@pytest.mark.parametrize(("claims", "answer"), [("23456789JQ", "accept"), ("KKKKKKKKKK", "reject")])
def test_it_believes_an_honest_seat_and_not_a_liar(claims, answer):
    moves = []
    for card, claim in zip("23456789JQ", claims, strict=True):
        moves += [f"p1 offer p3 {card} as {claim}", "p3 accept"]
    replay = table(*moves, "p1 offer p2 A as A", hands=["2 3 4 5 6 7 8 9 J Q A", "", ""])
    assert answers(replay, "p2")[answer] > 75


@pytest.mark.parametrize(("answer", "is_honest"), [("accept", False), ("reject", True)])
def test_it_lies_to_a_seat_that_always_accepts_and_not_to_one_that_always_rejects(answer, is_honest):
    moves = []
    for card in "23456789":
        moves += [f"p1 offer p3 {card} as {card}", f"p3 {answer}"]
    hands = ["2 3 4 5 6 7 8 9 A", "", ""]
    passes = answers(table(*moves, "p1 offer p2 A as K", "p2 peek", hands=hands), "p2")
    assert {move == "pass p3 as A" for move in passes} == {is_honest}


@pytest.mark.parametrize("seed", range(20))
def test_a_habit_that_is_put_on_wins_back_no_more_than_the_first_fund(seed):
    """The rival keeps to its habit with cheap cards, and breaks it with dear ones."""
    random, shown, won = Random(seed), [0.0] * 3, 0.0
    for _ in range(100):
        stake = random.choice([0.03, 0.03, 0.03, 0.1, 0.3, 1.2])
        relied, did = reliance(shown, stake), stake < 0.3
        won += (relied if did else -relied) * stake / 2
        note(shown, did, relied, stake)
        assert won >= -FIRST_FUND


def test_easy_loses_less_often_than_the_random_seats_around_it():
    match = Match("cockroach", ("easy", "random", "random", "random"), {}, "test")
    rows = {row.name: row for row in standings(simulate(match, 300)).bots}
    assert rows["easy"].rate.mean < 0.25


def test_a_beginner_who_lies_and_believes_beats_easy():
    match = Match("cockroach", ("tests.bots.beginners:cockroach", *["easy"] * 3), {}, "test")
    rows = {row.name: row for row in standings(simulate(match, 100)).bots}
    assert rows["tests.bots.beginners:cockroach"].rate.high < 0.25


def test_easy_avoids_the_plain_blunders_and_mostly_tells_the_truth():
    impossible = table("p1 offer p2 2 as K", hands=["2", "K K K K K", "3"], face_up=["K", "", "K K"])
    assert answers(impossible, "p2", "easy").keys() == {"reject"}
    offers = answers(table(hands=["2 K", "3", "4"], face_up=["K K K"]), "p1", "easy")
    assert {offer.split()[2] for offer in offers} == {"2"}
    assert 55 < sum(offer.endswith("as 2") for offer in offers.elements()) < 85
