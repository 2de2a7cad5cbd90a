"""Self-play at Cockroach Poker: how a round is drawn, judged and ended."""

from collections import Counter
from copy import deepcopy

import numpy as np
import pytest

from facedown.bots.cockroach.features import NOBODY
from tests.bots.untrained import mid_game, new_pupils, pupil_of
from training.cockroach import options, prospects, rooms
from training.cockroach.equilibrium import CRITIC_FILE
from training.cockroach.self_play import draw_paths, draw_taker
from training.cockroach.styles import ACCEPT, REJECT
from training.cockroach.sums import PLANNED, USUAL
from training.cockroach.table import COPIES, finish, take_stock
from training.soap import Soap

pupils = pytest.fixture(new_pupils, name="pupils")


@pytest.mark.parametrize("planner", [NOBODY, 0])
def test_a_path_is_drawn_as_often_as_its_chance_says(planner, pupils):
    table = mid_game(0)
    tables = [deepcopy(table) for _ in range(150)]

    *_, chances, cards = draw_paths(tables, [planner] * 150, pupils, 0.0, np.random.default_rng(0))

    drawn = Counter(each.path[1] for each in tables)
    stated = {each.path[1]: chance for each, chance in zip(tables, chances[:, 0, 0], strict=True)}
    assert sum(stated.values()) == pytest.approx(1)
    assert {target: count / 150 for target, count in drawn.items()} == pytest.approx(stated, abs=0.1)
    both = Counter((each.path[1], each.claims[0]) for each in tables)
    for each, (aimed, said) in zip(tables, chances[:, :, 0], strict=True):
        assert both[each.path[1], each.claims[0]] / 150 == pytest.approx(aimed * said, abs=0.07)
    assert cards.sum(axis=1) == pytest.approx(1)
    assert not cards[:, table.hands[0] == 0].any()


def test_the_planner_answers_in_its_own_seat_and_the_strategy_in_the_others(pupils):
    table, random = mid_game(0), np.random.default_rng(0)
    links = draw_paths([table], [NOBODY], pupils, 0.0, random).links
    for whose, answer in (USUAL, ACCEPT), (PLANNED, REJECT):
        links[0].answer.odds[whose][:] = np.eye(3)[answer]
    takers = [draw_taker(table, links, 0, planner, table.claims[0], random) for planner in table.path[1:3]]
    assert takers == [table.path[1], table.path[0]]


def test_the_critic_knows_a_lost_game(pupils):
    assert prospects.judge(pupils.critic.weights, mid_game(0))[:, 0, 1].tolist() == [[0, -1, 0, 0]] * 2


def test_the_critic_takes_the_planner_to_do_no_worse_than_the_strategy(pupils):
    gains = np.subtract(*prospects.judge(pupils.critic.weights, mid_game(0))[::-1])
    assert gains.min() == 0 < gains.max()


@pytest.mark.parametrize("boxed", [False, True])
def test_the_critic_judges_an_ending_by_what_it_has_learnt_of_the_round_that_follows(boxed):
    table = mid_game(0)._replace(boxed=boxed)
    following, critic = deepcopy(table), Soap(prospects.new_critic(np.random.default_rng(0)))
    following.path[0] = finish(following, 2, 0, np.zeros(4))
    take_stock(following)
    expected = np.array([[-0.1, -0.6, -0.2, -0.1], [-0.05, -0.5, -0.2, -0.08]])
    for step in range(400):
        prospects.learn_prospects(pupil := pupil_of(critic.weights), [following], expected[None])
        critic.climb(pupil.gradient, rate=0.003 * 0.993**step)
    assert prospects.judge(critic.weights, table)[:, 0, 2] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(("seats", "losing_count", "boxed"), [(4, 4, False), (3, 2, False), (6, 4, True)])
def test_a_room_keeps_every_card_and_deals_again_when_a_game_ends(seats, losing_count, boxed):
    random, deals = np.random.default_rng(0), 0
    room = rooms.new_room(seats, losing_count, boxed, rooms.MIXED, random)
    for _ in range(60):
        for place, table in enumerate(rooms.tables_of(room)):
            card = random.choice(np.flatnonzero(table.hands[table.path[0]]))
            rooms.end_round(room, place, table, random.integers(seats), card, random)
            deals += not room.face_up[place].any()
        assert ((room.hands + room.face_up).sum(axis=1) == COPIES).all()
        assert room.hands.min() >= 0
        assert room.face_up.max() < losing_count
    assert deals >= rooms.TABLES / 2


def test_a_whim_gives_the_card_to_the_seat_with_a_taste_for_it():
    random = np.random.default_rng(0)
    room = rooms.new_room(4, 4, False, rooms.MIXED, random)
    room.tastes[:], room.tastes[:, 3, 0] = 0, 1
    for _ in range(3):
        for place, table in enumerate(rooms.tables_of(room)):
            rooms.end_round(room, place, table, 1, table.hands[table.path[0]].argmax(), random)
    taken = room.face_up.sum(axis=(0, 2)) / 3 / rooms.TABLES
    assert taken == pytest.approx([0, 1 - rooms.WHIMS, 0, rooms.WHIMS], abs=0.15)


def test_the_critic_on_file_knows_that_a_seat_with_three_of_a_rank_is_the_likeliest_to_lose():
    table = mid_game(0)
    judged = prospects.judge(np.load(CRITIC_FILE), table)[USUAL, options.possible_cards(table)[-1], 1]
    assert judged[1] < -0.4
