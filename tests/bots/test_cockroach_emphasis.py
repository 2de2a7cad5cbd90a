"""Self-play at Cockroach Poker: how much each decision counts."""

from copy import deepcopy

import numpy as np
import pytest

from tests.bots.untrained import mid_game, new_pupils
from training.cockroach import rooms
from training.cockroach.decisions import Aims
from training.cockroach.emphasis import emphasis_of, emphasise
from training.cockroach.self_play import draw_paths, play_and_learn
from training.cockroach.table import deal, take_stock


def test_the_seat_that_is_nearest_to_losing_counts_least():
    opening = emphasis_of(deal(4, False, np.random.default_rng(0)))
    later = emphasis_of(mid_game(0))
    assert opening == pytest.approx([opening[0]] * 4)
    assert later.argmin() == 1
    assert later[1] < opening[1] / 2


def test_a_seat_counts_for_more_once_a_rival_is_the_likely_loser():
    table = deal(4, False, np.random.default_rng(0))
    before = emphasis_of(table)
    table.danger[1] *= 4
    assert emphasis_of(table)[0] > before[0]


def test_a_seat_that_may_lose_by_an_empty_hand_counts_for_less():
    table = deal(4, False, np.random.default_rng(0))._replace(boxed=True)
    table.hands[0] += table.hands[2]
    table.hands[2] = 0
    table.hands[[0, 2], table.hands[0].argmax()] += -1, 1
    take_stock(table)
    assert emphasis_of(table)[2] < emphasis_of(table)[1] / 2


def test_hidden_cards_change_no_emphasis():
    table = mid_game(0)
    swapped = deepcopy(table)
    swapped.hands[:] = table.hands[::-1]
    take_stock(swapped)
    assert emphasis_of(swapped) == pytest.approx(emphasis_of(table))


def test_a_decision_counts_by_the_seat_that_makes_it_whoever_gains():
    tables = [mid_game(1), mid_game(0)]
    links = draw_paths(tables, [0, 0], new_pupils(), 0.0, np.random.default_rng(0)).links
    for link in links:
        for choice in link:
            choice.gains[:], choice.stakes[:] = 1, 2

    emphasise(links, 1, tables[1])

    along_path = emphasis_of(tables[1])[tables[1].path]
    for link, sender, receiver in zip(links, along_path[:-1], along_path[1:], strict=True):
        for choice, emphasis in zip(link, (sender, sender, receiver), strict=True):
            assert choice.gains[:, 1] == pytest.approx(emphasis)
            assert choice.stakes[:, 1] == pytest.approx(2 * emphasis)
            assert (choice.gains[:, 0] == 1).all()


def test_emphasis_scales_what_the_players_learn_and_not_what_the_critic_does(monkeypatch):
    monkeypatch.setattr(rooms, "TABLES", 2)

    def learnt(emphasis):
        monkeypatch.setattr("training.cockroach.emphasis.emphasis_of", lambda _: np.full(4, emphasis))
        pupils, random = new_pupils(), np.random.default_rng(0)
        play_and_learn(rooms.new_room(4, 4, False, rooms.MIXED, random), pupils, Aims(*[0.1] * 6), random)
        return [pupil.gradient for pupil in (pupils.strategy, pupils.planner, pupils.critic)]

    for plain, doubled, factor in zip(learnt(1), learnt(2), (2, 2, 1), strict=True):
        assert plain.any()
        np.testing.assert_allclose(doubled, factor * plain, rtol=1e-4, atol=1e-9)


def test_each_table_of_a_room_has_its_own_emphasis(monkeypatch):
    monkeypatch.setattr(rooms, "TABLES", 3)
    random, met = np.random.default_rng(0), {}
    room = rooms.new_room(4, 4, False, rooms.MIXED, random)
    dealt = dict(enumerate(room.hands.tolist()))
    monkeypatch.setattr(
        "training.cockroach.self_play.emphasise",
        lambda _, place, table: met.update({place: table.hands.tolist()}),
    )
    play_and_learn(room, new_pupils(), Aims(), random)
    assert met == dealt
