"""The bot of Cockroach Poker, its model and self-play all decide alike."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from facedown.bots.cockroach import easy, trained
from facedown.bots.cockroach.features import SHARED, cards_to_lead, describe, targets
from facedown.bots.cockroach.knowledge import ANSWERS, peeked_rank, read_knowledge, sending
from facedown.bots.cockroach.network import WIDTH, scores_of
from facedown.engine import Move
from facedown.engine.cockroach.cards import DECKS
from facedown.engine.cockroach.options import PRESETS
from tests.bots.situations import situation
from tests.bots.untrained import mid_game, new_pupils, pupil_of, untrained
from tests.engine.tables import Table
from training.cockroach import arrays, loops
from training.cockroach.layers import backward, forward
from training.cockroach.model import GAME
from training.cockroach.players import answer_claim, send
from training.cockroach.self_play import draw_paths
from training.cockroach.styles import ACCEPT, REJECT
from training.cockroach.table import deal, known_by, take_stock
from training.journal import CHOSEN, DECISIONS, FIXED, LEARNING, NETWORK, SIZE
from training.learning import Options


def test_training_scores_ranks_as_the_bot_does():
    network = untrained(0).matrices[1, 0]
    sets = np.random.default_rng(0).normal(size=(3, 8, WIDTH)).astype(np.float32)
    scores = forward(network, sets.reshape(-1, WIDTH), 8).scores
    assert scores == pytest.approx(np.vstack([scores_of(network, rows) for rows in sets]), abs=1e-4)


def test_each_matrix_gets_its_own_gradient():
    network, random = untrained(0).matrices[0, 0], np.random.default_rng(0)
    rows, gains = (random.normal(size=(13, width)).astype(np.float32) for width in (WIDTH, 3))
    backward(network, forward(network, rows, 13), gains, gradient := np.zeros_like(network))
    for matrix in range(len(network)):
        step = np.zeros(network.shape)
        step[matrix] = 1e-7 * random.normal(size=(WIDTH, WIDTH))
        grown = gains * (scores_of(network + step, rows) - scores_of(network - step, rows)) / 2
        assert (gradient * step).sum() == pytest.approx(grown.sum(), rel=0.01, abs=0)


def test_a_score_depends_on_the_other_ranks_but_not_on_their_order():
    network, rows = untrained(0).matrices[0, 0], np.random.default_rng(0).normal(size=(13, WIDTH))
    scores = scores_of(network, rows)
    assert scores_of(network, rows[::-1]) == pytest.approx(scores[::-1])
    assert scores_of(network, rows[:12]) != pytest.approx(scores[:12], abs=0.01)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("rectify", [(6, 4)]),
        ("gate", [(6, 4), (6, 4)]),
        ("add", [(6, 4), (6, 4)]),
        ("pool", [(6, 4), 0.25, (2, 4)]),
        ("share", [(2, 4), 0.25, (6, 4), -0.5]),
    ],
)
def test_the_loops_for_numba_do_what_the_arrays_do(name, arguments):
    def changed_by(module):
        random = np.random.default_rng(0)
        given = [random.normal(size=each) if isinstance(each, tuple) else each for each in arguments]
        getattr(module, name)(*given)
        return np.concatenate([np.ravel(each) for each in given])

    assert changed_by(loops) == pytest.approx(changed_by(arrays))


def row(known, sender, receiver, rank=slice(None)):
    rows = np.zeros((len(known.hand), WIDTH), np.float32)
    describe(known, sender, receiver, rows)
    return rows[rank]


@pytest.mark.parametrize("depth", range(3))
@pytest.mark.parametrize("seat", range(4))
def test_at_a_table_of_four_the_features_show_how_many_of_a_rank_each_seat_has(depth, seat):
    """A sum over ranks would blur a pile of many ranks with one of a few pairs."""
    table = mid_game(0)
    for known in known_by(table, depth, depth), known_by(table, depth + 1, depth + 1):
        rows = set()
        for harm in 0.027, 0.09, 0.3, 1:
            table.harm[seat, 5] = harm
            rows.add(tuple(row(known, depth, depth + 1, 5)[1:13]))
        assert len(rows) == 4


@pytest.mark.parametrize("seed", range(4))
def test_self_play_gives_the_odds_by_which_the_model_decides(seed):
    """The model has the same scores, but so far apart that it always takes the likeliest option."""
    table, random, sharp = mid_game(seed), Random(seed), untrained(seed, sharpness=1e7)
    pupils = new_pupils()._replace(strategy=pupil_of(untrained(seed, sharpness=100).matrices))
    journal, card, compared = replace(GAME, batch=1).journal(sharp, sharp), -1, 0
    for depth, link in enumerate(draw_paths([table], [-1], pupils, 0.0, random).links):
        aims, claims, answers = (choice.odds[0][0] for choice in link)
        target, card, claim = send(known_by(table, table.path[depth], depth), card, LEARNING, journal, random)
        assert aims[card, target] == pytest.approx(aims[card].max() if depth else aims.max(), rel=1e-3)
        if target == table.path[depth + 1]:
            assert claims[card, claim] == pytest.approx(claims[card].max(), rel=1e-3)
            compared += 1
        known = known_by(table, table.path[depth + 1], depth + 1)
        answer = answer_claim(known, depth < 2, LEARNING, journal, random)
        assert answer == answers[table.claims[depth]].argmax()
    assert compared


def test_a_learner_finds_in_the_journal_the_options_that_it_had_and_the_one_that_it_took():
    """Its scores are so far apart that it took the best."""
    game, sharp = replace(GAME, batch=2), untrained(0, sharpness=1e7)
    tables, journal = game.tables(), game.journal(sharp, sharp)
    tables.players[:, :2] = LEARNING
    game.run(tables, journal, np.random.default_rng(0))
    decisions = journal.decisions[: journal.used[DECISIONS]]
    first_rows = np.cumsum(decisions[:, SIZE]) - decisions[:, SIZE]
    for decision, first in zip(decisions, first_rows, strict=True):
        options = Options(journal, decision[None], first[None], sharp.shapes[0])
        network = sharp.matrices[divmod(decision[NETWORK], 2)]
        scores = scores_of(network, options.features.reshape(-1, 13, WIDTH)).ravel()
        assert options.allowed[decision[CHOSEN]]
        assert scores[decision[CHOSEN]] == pytest.approx(scores[options.allowed == 1].max(), rel=1e-4)
        assert scores[decision[CHOSEN]]
    assert set(decisions[:, NETWORK]) >= {0, 1}


@pytest.mark.parametrize(("claim", "safe"), [(0, ACCEPT), (1, REJECT)])
@pytest.mark.parametrize(("player", "share"), [(FIXED, 0.75 + 0.25 / 2), (LEARNING, 1 / 2)])
def test_in_the_model_too_only_the_strong_bot_makes_safe_calls(claim, safe, player, share):
    table, coin, random = deal(4, False, np.random.default_rng(0)), GAME.networks(), Random(0)
    table.hands[:, :2], table.path[:], table.claims[:] = (5, 1), range(4), claim
    table.hands[3, 0] = 0
    table.face_up[3, 0] = 3
    take_stock(table)
    journal = replace(GAME, batch=1).journal(coin, coin)
    calls = [answer_claim(known_by(table, 3, 3), False, player, journal, random) for _ in range(200)]
    assert calls.count(safe) / 200 == pytest.approx(share, abs=0.1)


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


def compare_model_with_bot(sharp, seats, player, table_plays, **options):
    """Returns the verbs by which the bot left its strategy. Options with equal features count as one."""
    random, lot = Random(seats), Lot()
    journal, game = (
        replace(GAME, batch=1).journal(sharp, sharp),
        Table("cockroach", seats, options).new(seats),
    )
    story, ranks, bets = game.start().happenings, list(DECKS[game.options.deck]), set()
    for _ in range(24):
        [seat] = game.waiting
        asked = situation(game, seat, story, lot)
        known, move = read_knowledge(asked), trained.play(sharp.matrices, asked, player == FIXED)
        if move != trained.play(sharp.matrices, asked, is_strong=False):
            bets.add(move.verb)
        if asked.prompt.offers("accept"):
            answer = answer_claim(known, asked.prompt.offers("peek"), player, journal, lot)
            assert ANSWERS[answer] == move.verb
        else:
            target, card, claim = send(known, peeked_rank(asked), player, journal, lot)
            aim = game.seats.index(move.one("target")), ranks.index(asked.view["card"] or move.one("card"))
            assert row(known, known.me, target, card) == pytest.approx(row(known, known.me, *aim))
            if aim == (target, card):
                said = ranks.index(move.one("claim"))
                assert row(known, known.me, target, claim) == pytest.approx(
                    row(known, known.me, target, said)
                )
                assert (claim == card) == (said == card)
        story += game.apply(seat, table_plays(situation(game, seat, story, random))).happenings
    return bets


@pytest.mark.parametrize(("seats", "options"), [(3, {}), (5, {}), (4, PRESETS["boxed"].options)])
def test_the_model_decides_as_the_bot_does(seats, options):
    """The scores are so far apart that the best is always taken."""
    sharp = untrained(seats, sharpness=1e7)
    assert not compare_model_with_bot(sharp, seats, LEARNING, easy, **options)


def test_the_model_bets_on_habits_as_the_bot_does():
    """Left to its strategy, this bot would reject an honest seat and tell the truth to a trusting one."""
    sharp = untrained(0, sharpness=1e7)
    for kind, output in (trained.ANSWER, REJECT), (trained.SEND, trained.TRUTH):
        network = sharp.matrices[0, kind]
        network[1::3, :, SHARED + 1], network[2::3, :, SHARED + 1] = 0, np.eye(WIDTH)[SHARED + 1]
        network[-1, output, SHARED + 1] = 1e8  # the feature that is always 1 is carried to the scores
    assert compare_model_with_bot(sharp, 4, FIXED, by_habit) == {"accept", "offer"}
