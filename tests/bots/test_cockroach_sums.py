"""Self-play's sums over one drawn path are right on average, next to a round that is worked out in full."""

from collections import defaultdict
from itertools import permutations, product
from math import prod

import numpy as np
import pytest

from training.cockroach.styles import ACCEPT, PEEK, REJECT
from training.cockroach.sums import LEAK, PLANNED, USUAL, Choice, Link, Path, add_up

RANKS = 13
CARDS = CLAIMS = (0, 1)
KINDS = AIM, CLAIM, ANSWER = range(3)


class Round:
    """Seat 0 leads, and holds two ranks. All odds and prospects are arbitrary.

    A decision is its depth, its kind, and the seats and claims of the path so far.
    """

    def __init__(self, seats):
        self.seats, self.random = seats, np.random.default_rng(seats)
        self.prospects = self.random.random((RANKS, seats, seats))  # by card, taker and seat
        orders = permutations(range(1, seats))
        self.paths = [
            ((0, *order), claims) for order in orders for claims in product(CLAIMS, repeat=seats - 1)
        ]
        self.decisions = sorted({each for path in self.paths for each in decisions_on(*path)})
        self.usual, self.planned = ({each: self._odds(*each) for each in self.decisions} for _ in range(2))

    def _odds(self, depth, kind, path, _):
        aims = [seat not in path for seat in range(self.seats)]
        allowed = aims, [claim in CLAIMS for claim in range(RANKS)], [1, 1, len(path) < self.seats]
        odds = np.zeros((RANKS, len(allowed[kind])))
        odds[:2] = (0.1 + self.random.random(odds[:2].shape)) * allowed[kind]
        odds[:2] /= odds.sum() if (depth, kind) == (0, AIM) else odds[:2].sum(axis=1, keepdims=True)
        return odds

    def value(self, seat, own, others):
        """The seat's prospects, by the rules, if it alone plays by `own`."""

        def odds(*decision):
            return (own if decider(decision) == seat else others)[decision]

        def sent(card, path, claims):
            total, depth = 0, len(claims)
            for target, claim in product(set(range(self.seats)) - set(path), CLAIMS):
                on = (*path, target)
                answers = odds(depth, ANSWER, on, claims)[claim]
                right, wrong = (ACCEPT, REJECT) if claim == card else (REJECT, ACCEPT)
                worth = answers[right] * self.prospects[card, path[-1], seat]
                worth += answers[wrong] * self.prospects[card, target, seat]
                worth += answers[PEEK] * sent(card, on, (*claims, claim))
                said = odds(depth, CLAIM, on, claims)[card, claim]
                total += odds(depth, AIM, path, claims)[card, target] * said * worth
            return total

        return sum(sent(card, (0,), ()) for card in CARDS)

    def mean_sums(self):
        """Over all paths: the prospects, by whose, and the gains, by decision. Each link has uneven draws."""
        expected, gains = np.zeros((2, self.seats)), defaultdict(float)
        for seats, claims in self.paths:
            choices = {
                each: choice(self.usual[each], self.planned[each]) for each in decisions_on(seats, claims)
            }
            links = [Link(*list(choices.values())[3 * depth : 3 * depth + 3]) for depth in range(len(claims))]
            aimed = [seats[depth] / sum(seats[depth:]) for depth in range(1, self.seats)]
            said = [(0.3, 0.7)[claim] for claim in claims]
            path, chance = Path(0, np.array(seats), np.array(claims), aimed, said), prod(aimed + said)
            for whose in USUAL, PLANNED:
                expected[whose] += chance * add_up(links, path, self.prospects, whose)
            for decision, each in choices.items():
                gains[decision] += chance * each.gains[:, 0]
        return expected, gains

    def some_options(self):
        for place in self.random.permutation(len(self.decisions))[:24]:
            decision = self.decisions[place]
            yield decision, tuple(self.random.choice(np.argwhere(self.usual[decision])))


def decisions_on(seats, claims):
    for depth, kind in product(range(len(claims)), KINDS):
        yield depth, kind, seats[: depth + 1 + (kind != AIM)], claims[:depth]


def decider(decision):
    depth, kind, seats, _ = decision
    return seats[depth + (kind == ANSWER)]


def choice(usual, planned):
    return Choice((usual[None], planned[None]), *np.zeros((2, 3, 1, *usual.shape)))


def likelier(odds, decision, option):
    """Prospects are linear in each of the odds, so a step of 1 gives their slope."""
    changed = odds[decision].copy()
    changed[option] += 1
    return odds | {decision: changed}


@pytest.fixture(scope="module", params=[3, 4])
def worked_out(request):
    game = Round(request.param)
    return game, *game.mean_sums()


def test_each_seat_is_given_its_prospects_as_the_strategy_and_as_the_planner(worked_out):
    game, expected, _ = worked_out
    for whose, own in (USUAL, game.usual), (PLANNED, game.planned):
        assert expected[whose] == pytest.approx(
            [game.value(seat, own, game.usual) for seat in range(game.seats)]
        )


def test_an_option_gains_what_it_adds_to_the_prospects_of_its_seat(worked_out):
    game, expected, gains = worked_out
    for decision, option in game.some_options():
        seat = decider(decision)
        after = game.value(seat, likelier(game.usual, decision, option), game.usual)
        assert gains[decision][USUAL][option] == pytest.approx(after - expected[USUAL, seat])


def test_the_planner_judges_an_option_by_how_it_would_go_on_itself(worked_out):
    """Its earlier choices count by the mean of its own odds and the strategy's."""
    game, _, gains = worked_out
    for decision, option in game.some_options():
        earlier = [each for each in game.decisions if each[:2] < decision[:2]]
        own = game.planned | {each: (game.usual[each] + game.planned[each]) / 2 for each in earlier}
        after, before = (
            game.value(decider(decision), each, game.usual) for each in (likelier(own, decision, option), own)
        )
        assert gains[decision][PLANNED][option] == pytest.approx(after - before)


def test_a_leak_is_what_an_option_adds_to_the_prospects_of_a_planner_in_each_other_seat(worked_out):
    game, expected, gains = worked_out
    for decision, option in game.some_options():
        others, seats = likelier(game.usual, decision, option), set(range(game.seats)) - {decider(decision)}
        leak = sum(game.value(seat, game.planned, others) - expected[PLANNED, seat] for seat in seats)
        assert gains[decision][LEAK][option] == pytest.approx(leak)
