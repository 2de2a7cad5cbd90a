"""Self-play at Cockroach Poker: what it learns, and its model of the bot."""

from collections import Counter
from copy import deepcopy
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from facedown.bots.cockroach import easy, trained
from facedown.bots.cockroach.features import HABIT_FEATURES, cards_to_lead, rank_features, targets
from facedown.bots.cockroach.knowledge import ANSWERS, peeked_rank, read_knowledge, sending
from facedown.bots.network import load_strategy
from facedown.engine import Move
from facedown.engine.cockroach.cards import DECKS
from tests.bots.situations import situation
from tests.engine.tables import Table
from training.cockroach import options, prospects
from training.cockroach.decisions import Aims, Pupils, decide_all, learn
from training.cockroach.equilibrium import Sparring, find_equilibrium, find_planner
from training.cockroach.guest import guest_of, play_with
from training.cockroach.layers import pupil_of
from training.cockroach.model import GAME
from training.cockroach.players import answer_claim, send
from training.cockroach.self_play import draw_paths, play_and_learn
from training.cockroach.styles import ACCEPT, REJECT
from training.cockroach.sums import LEAK, PLANNED, USUAL
from training.cockroach.table import deal, known_by, take, take_stock
from training.journal import FIXED, LEARNING
from training.networks import Networks

each_decision = pytest.mark.parametrize("options_of", [options.aims, options.claims, options.answers])


def untrained(seed, shapes=GAME.shapes, sharpness=20):
    networks = Networks(shapes)
    networks.randomise(np.random.default_rng(seed))
    for network in networks.named.values():
        network.layers[-1] *= sharpness
    return networks


@pytest.fixture
def pupils():
    return Pupils(*map(pupil_of, (*map(untrained, range(3)), untrained(3, prospects.SHAPES))))


def mid_game(seed):
    """Seat 0 leads, and holds a card of rank 0, of which seat 1 has three face up."""
    random = np.random.default_rng(seed)
    table = deal(4, False, random)
    table.hands[:, 0] = 5, 1, 1, 1
    for _ in range(3):
        take(table, 1, 0)
    for card in np.flatnonzero(table.hands[0])[1:8]:
        take(table, random.integers(4), card)
    take_stock(table)
    table.path[:], table.claims[:] = range(4), random.integers(13, size=4)
    return table


def after_a_small_step(pupil):
    """Returns how far the gradient promises that its aim has grown."""
    size = 0.003 / np.linalg.norm(pupil.gradient)
    pupil.weights[:] += size * pupil.gradient
    return size * np.square(pupil.gradient).sum()


@each_decision
@pytest.mark.parametrize("depth", [0, 1])
def test_the_planner_climbs_its_own_gains_and_the_strategy_its_own_less_its_leaks(options_of, depth, pupils):
    offered = options_of([mid_game(0), mid_game(1)], depth)
    before = decide_all(offered, pupils, slips=0)
    gains = before.choice.gains
    gains[:] = np.random.default_rng(0).normal(size=gains.shape)

    learn(before, pupils, Aims(caution=0.25))

    promised = after_a_small_step(pupils.strategy), after_a_small_step(pupils.planner)
    moved = np.subtract(decide_all(offered, pupils, slips=0).choice.odds, before.choice.odds)
    grown = moved[USUAL] * (0.75 * gains[USUAL] - 0.25 * gains[LEAK]), moved[PLANNED] * gains[PLANNED]
    assert [each.sum() for each in grown] == pytest.approx(promised, rel=0.05)


@each_decision
@pytest.mark.parametrize(
    ("aim", "learner", "model"),
    [("pull", "strategy", "anchor"), ("revival", "strategy", "planner"), ("mixing", "planner", "even")],
)
def test_with_nothing_to_gain_the_odds_move_towards_their_model(options_of, aim, learner, model, pupils):
    offered = options_of([mid_game(0)], 0)
    named = pupils._asdict() | {"even": pupil_of(Networks(GAME.shapes))}

    def distance():
        both = pupils._replace(strategy=named[learner], planner=named[model])
        return np.abs(np.subtract(*decide_all(offered, both, slips=0).choice.odds)).sum()

    before, decisions = distance(), decide_all(offered, pupils, slips=0)
    decisions.choice.stakes[:] = 1
    learn(decisions, pupils, Aims(**{aim: 1.0}))
    after_a_small_step(named[learner])
    assert distance() < before


def test_a_path_is_drawn_as_often_as_its_chance_says(pupils):
    table = mid_game(0)
    tables = [deepcopy(table) for _ in range(150)]

    *_, chances, cards = draw_paths(tables, pupils, 0.0, np.random.default_rng(0))

    drawn = Counter(each.path[1] for each in tables)
    stated = {each.path[1]: chance for each, chance in zip(tables, chances[:, 0, 0], strict=True)}
    assert sum(stated.values()) == pytest.approx(1)
    assert {target: count / 150 for target, count in drawn.items()} == pytest.approx(stated, abs=0.1)
    both = Counter((each.path[1], each.claims[0]) for each in tables)
    for each, (aimed, said) in zip(tables, chances[:, :, 0], strict=True):
        assert both[each.path[1], each.claims[0]] / 150 == pytest.approx(aimed * said, abs=0.07)
    assert cards.sum(axis=1) == pytest.approx(1)
    assert not cards[:, table.hands[0] == 0].any()


def test_the_critic_knows_a_lost_game(pupils):
    assert prospects.judge(pupils.critic, mid_game(0))[0, 1].tolist() == [0, -1, 0, 0]


def test_the_critic_learns_what_an_ending_is_worth_from_the_round_that_follows():
    table, critic = mid_game(0), untrained(0, prospects.SHAPES, sharpness=1)
    following, lost = np.array([-0.1, -0.6, -0.2, -0.1]), np.array([0.0, -1, 0, 0])
    for _ in range(80):
        judged = prospects.judge(pupil := pupil_of(critic), table)[0, 2]
        first = prospects.ending_of(table, 0, 2, 0, np.full(4, np.nan), judged)
        prospects.learn_endings(
            pupil, [first, prospects.ending_of(table, 0, 1, 0, following, lost)], -lost[None], hindsight=0.6
        )
        critic.step([pupil.gradient], rate=0.003)
    assert judged == pytest.approx(following, abs=0.05)


def test_a_step_of_self_play_teaches_the_strategy_the_planner_and_the_critic(monkeypatch):
    monkeypatch.setattr("training.cockroach.equilibrium.GAMES", 1)
    sparring = Sparring(untrained(0), 0, play_and_learn)
    before = deepcopy([each.weights for each in (sparring.strategy, sparring.planner, sparring.critic)])

    sparring.learn(rate=0.001, slips=0.01)

    for old, new in zip(before, (sparring.strategy, sparring.planner, sparring.critic), strict=True):
        assert 0 < np.abs(new.weights - old).max() < 0.01


def towards(weight):
    """A game in which every pupil gains by having all its weights at `weight`."""

    def play(games, seats, varied, guest, pupils, aims, luck):
        for pupil in pupils:
            pupil.gradient[:] = weight - pupil.weights
        return 0.0

    return play


def weights_of(networks):
    """Those of the features of habits, and those of the others."""
    first = np.hstack([network.layers[0] for network in networks.named.values()])
    return first[:HABIT_FEATURES], first[HABIT_FEATURES:]


def test_a_run_of_self_play_climbs_and_gives_habits_no_weight():
    reports = []
    habits, others = weights_of(find_equilibrium(12, 0, reports.append, towards(10)))
    assert others.mean() > weights_of(find_equilibrium(12, 0, reports.append, towards(-10)))[1].mean()
    assert not habits.any()
    assert reports[3] == "Stage 4 of 4: the planner gains 0.0%"


def test_a_planner_climbs_against_a_strategy_that_stays_as_it_is():
    strategy = untrained(0)
    habits, others = weights_of(find_planner(strategy, 12, 0, towards(10)))
    assert others.mean() > weights_of(strategy)[1].mean()
    assert not habits.any()
    assert np.array_equal(strategy.weights, untrained(0).weights)


def test_a_planner_has_a_seat_at_the_games_that_it_learns_from():
    strategy, guests = untrained(0), []

    def play(games, seats, varied, guest, pupils, aims, luck):
        guests.append(guest.is_seated)
        assert not guest.is_seated or np.array_equal(guest.journal.weights[LEARNING], pupils.planner.weights)
        return 0.0

    find_planner(strategy, 8, 0, play)
    assert guests == [False] * 8 + [True] * 16  # 4 steps for the critic and 8 for the planner, in 2 threads


def always(answer):
    """A strategy that gives this answer at once, and tells the truth."""
    networks = Networks(GAME.shapes)
    networks.named["first answer"].layers[-1][-1, answer] = 100
    networks.named["first claim"].layers[-1][-1, trained.TRUTH] = 100
    return networks


def test_a_guest_plays_its_own_seat_and_the_strategy_the_others():
    guest, random, takers = guest_of(always(REJECT), always(ACCEPT)), Random(0), {}
    for _ in range(40):
        table = deal(4, False, random)
        card, taker = play_with(guest, 2, table, random)
        takers[table.path[1]] = taker
        assert card == table.claims[0]
    assert takers == {1: 0, 2: 2, 3: 0}


@pytest.mark.parametrize("seed", range(4))
def test_self_play_gives_the_odds_by_which_the_model_decides(seed):
    """The model has the same scores, but so far apart that it always takes the likeliest option."""
    strategy, table, random = untrained(seed), mid_game(seed), Random(seed)
    pupils, card = Pupils(*[pupil_of(strategy)] * 4), -1
    sharp = untrained(seed, sharpness=1e7)
    journal = replace(GAME, batch=1).journal(sharp, sharp)
    for depth in range(3):
        aims = decide_all(options.aims([table], depth), pupils, slips=0).odds[0]
        target, card, claim = send(known_by(table, table.path[depth], depth), card, LEARNING, journal, random)
        assert aims[card, target] == pytest.approx(aims[card].max() if depth else aims.max(), rel=1e-4)
        table.path[depth + 1], table.claims[depth] = target, claim
        claims = decide_all(options.claims([table], depth), pupils, slips=0).odds[0, card]
        assert claims[claim] == pytest.approx(claims.max(), rel=1e-4)
        answer = answer_claim(known_by(table, target, depth + 1), depth < 2, LEARNING, journal, random)
        assert answer == decide_all(options.answers([table], depth), pupils, slips=0).odds[0, claim].argmax()


@pytest.mark.parametrize(("claim", "safe"), [(0, ACCEPT), (1, REJECT)])
@pytest.mark.parametrize(("player", "share"), [(FIXED, 0.75 + 0.25 / 2), (LEARNING, 1 / 2)])
def test_in_the_model_too_only_the_strong_bot_makes_safe_calls(claim, safe, player, share):
    table, coin, random = deal(4, False, np.random.default_rng(0)), Networks(GAME.shapes), Random(0)
    table.hands[:, :2], table.path[:], table.claims[:] = (5, 1), range(4), claim
    table.hands[3, 0] = 0
    for _ in range(3):
        take(table, 3, 0)
    take_stock(table)
    journal = replace(GAME, batch=1).journal(coin, coin)
    calls = [answer_claim(known_by(table, 3, 3), False, player, journal, random) for _ in range(200)]
    assert calls.count(safe) / 200 == pytest.approx(share, abs=0.1)


def row(known, target, rank):
    return rank_features(known, known.me, target, [rank])[0]


class Lot(Random):
    """Always draws the same, so that it does not matter in which order the bot and the model draw."""

    def random(self):
        return 0.005


def by_habit(asked):
    """Always accepts, and always tells the truth to one and the same seat."""
    if asked.prompt.offers("accept"):
        return Move("accept")
    known = read_knowledge(asked)
    card = asked.random.choice(cards_to_lead(known))
    return sending(asked, targets(known)[0], card, card)


def compare_model_with_bot(sharp, seats, player, table_plays, file):
    """Returns the verbs by which the bot left its strategy. Options with equal features count as one."""
    random, lot = Random(seats), Lot()
    sharp.save(file)
    sharp.load(file)
    journal, game = replace(GAME, batch=1).journal(sharp, sharp), Table("cockroach", seats).new(seats)
    story, ranks, bets = game.start().happenings, list(DECKS["standard"]), set()
    for _ in range(24):
        [seat] = game.waiting
        asked = situation(game, seat, story, lot)
        known, move = read_knowledge(asked), trained.play(load_strategy(file), asked, player == FIXED)
        if move != trained.play(load_strategy(file), asked, is_strong=False):
            bets.add(move.verb)
        if asked.prompt.offers("accept"):
            answer = answer_claim(known, asked.prompt.offers("peek"), player, journal, lot)
            assert ANSWERS[answer] == move.verb
        else:
            target, card, claim = send(known, peeked_rank(asked), player, journal, lot)
            aim = game.seats.index(move.one("target")), ranks.index(asked.view["card"] or move.one("card"))
            assert row(known, target, card) == pytest.approx(row(known, *aim))
            if aim == (target, card):
                said = ranks.index(move.one("claim"))
                assert row(known, target, claim) == pytest.approx(row(known, target, said))
                assert (claim == card) == (said == card)
        story += game.apply(seat, table_plays(situation(game, seat, story, random))).happenings
    return bets


@pytest.mark.parametrize("seats", [3, 5])
def test_the_model_decides_as_the_bot_does(seats, tmp_path):
    """The scores are so far apart that the best is always taken."""
    sharp = untrained(seats, sharpness=1e7)
    assert not compare_model_with_bot(sharp, seats, LEARNING, easy, tmp_path / "sharp.json")


def test_the_model_bets_on_habits_as_the_bot_does(tmp_path):
    """Left to its strategy, this bot would reject an honest seat and tell the truth to a trusting one."""
    sharp = untrained(0, sharpness=1e7)
    sharp.named["first answer"].layers[-1][-1, REJECT] = 1e8
    sharp.named["first claim"].layers[-1][-1, trained.TRUTH] = 1e8
    assert compare_model_with_bot(sharp, 4, FIXED, by_habit, tmp_path / "sharp.json") == {"accept", "offer"}
