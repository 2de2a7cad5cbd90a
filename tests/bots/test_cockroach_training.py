"""Self-play at Cockroach Poker: its sums, and its model of the bot."""

from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest

from facedown.bots.cockroach import easy, trained
from facedown.bots.cockroach.features import rank_features
from facedown.bots.cockroach.knowledge import ANSWERS, peeked_rank, read_knowledge
from facedown.bots.network import load_strategy
from facedown.engine.cockroach.cards import DECKS
from tests.bots.situations import situation
from tests.engine.tables import Table
from training.cockroach.decisions import Decisions
from training.cockroach.equilibrium import SelfPlay
from training.cockroach.gains import Choices, gains
from training.cockroach.model import GAME
from training.cockroach.players import answer_claim, send
from training.cockroach.record import Links
from training.cockroach.styles import ACCEPT, PEEK, REJECT
from training.journal import LEARNING
from training.networks import Networks
from training.optimisers import Soap

RANKS = 13
CARDS = CLAIMS = (0, 1)
TARGETS = (1, 2)


class Round:
    """Seat 0 leads at a table of three, with two cards. All odds and prospects are arbitrary."""

    def __init__(self, random):
        def odds(*shape):
            return random.dirichlet(np.ones(shape[-1]), shape[:-1])

        self.worth = random.random((RANKS, 6, 6))  # by card, taker and seat
        self.aim = np.zeros((6, RANKS))
        self.aim[1:3, :2] = odds(4).reshape(2, 2)
        # Each is by the path so far: the target, and then the first claim too.
        self.claims, self.answers = {}, {}
        for path in [*product(TARGETS), *product(TARGETS, CLAIMS)]:
            self.claims[path], self.answers[path] = np.zeros((RANKS, RANKS)), np.zeros((RANKS, 3))
            self.claims[path][:2, :2] = odds(2, 2)
            self.answers[path][:2, : 4 - len(path)] = odds(2, 4 - len(path))

    def after_answer(self, path, card, claim, answer):
        """Each seat's prospects, by the rules."""
        sender, receiver = (0, path[0]) if len(path) == 1 else (path[0], 3 - path[0])
        if answer == PEEK:
            return self.after_aim((*path, claim), card) if len(path) == 1 else 0
        return self.worth[card, sender if (answer == ACCEPT) == (claim == card) else receiver]

    def after_claim(self, path, card, claim):
        odds = self.answers[path][claim]
        return sum(odds[each] * self.after_answer(path, card, claim, each) for each in range(3))

    def after_aim(self, path, card):
        return sum(self.claims[path][card, claim] * self.after_claim(path, card, claim) for claim in CLAIMS)

    def every_way(self):
        """The chance of each way that the round can go, its target, and what `gains` makes of it."""
        for target, card, claim in product(TARGETS, CARDS, CLAIMS):
            chance = self.aim[target, card] * self.claims[target,][card, claim]
            peek = self.answers[target,][claim, PEEK]
            yield chance * (1 - peek), target, self._gains(target, [claim])
            for second in CLAIMS:
                passed = self.claims[target, claim][card, second]
                yield chance * peek * passed, target, self._gains(target, [claim, second])

    def _gains(self, target, claims):
        depth, seats = np.arange(len(claims)), np.array([0, target, 3 - target])
        aims = np.zeros((2, 6, RANKS))
        aims[0], aims[1, 3 - target, :2] = self.aim, 1
        paths = [(target,), (target, claims[0])][: len(claims)]
        links = Links(*[None] * len(Links._fields))._replace(
            depth=depth,
            sender=seats[depth],
            receiver=seats[depth + 1],
            claim=np.array(claims),
            peeked=depth + 1 < len(claims),
            may_send=aims[depth] > 0,
        )
        odds = Choices(
            aims[depth], *(np.array([by[each] for each in paths]) for by in (self.claims, self.answers))
        )
        return gains(links, odds, np.array([self.worth] * len(claims)))


@pytest.mark.parametrize("seed", range(3))
def test_over_all_paths_each_option_is_given_its_worth_by_the_rules(seed):
    game = Round(np.random.default_rng(seed))
    ways = list(game.every_way())
    for target, card in product(TARGETS, CARDS):
        found = sum(chance * worth.aim[0, target, card] for chance, _, (_, worth) in ways)
        assert found == pytest.approx(game.after_aim((target,), card)[0], abs=1e-5)

    for target, claim in product(TARGETS, CLAIMS):
        path, there = (target,), [(chance, *found) for chance, seat, found in ways if seat == target]
        for card in CARDS:
            found = sum(
                p * reach.claim[0, card, 0] * worth.claim[0, card, claim] for p, reach, worth in there
            )
            expected = game.aim[target, card] * game.after_claim(path, card, claim)[0]
            assert found == pytest.approx(expected, abs=1e-5)
        for answer in ACCEPT, REJECT, PEEK:
            found = sum(
                p * reach.answer[0, claim, 0] * worth.answer[0, claim, answer] for p, reach, worth in there
            )
            heard = [game.aim[target, card] * game.claims[path][card, claim] for card in CARDS]
            expected = sum(
                heard[card] * game.after_answer(path, card, claim, answer)[target] for card in CARDS
            )
            assert found == pytest.approx(expected, abs=1e-5)


def test_a_step_of_learning_favours_the_options_that_are_worth_more(monkeypatch):
    monkeypatch.setattr("training.cockroach.equilibrium.BATCH", 1)
    strategy = Networks(GAME.shapes, Soap)
    strategy.randomise(np.random.default_rng(0))
    links, before, reach, worth, _ = SelfPlay(strategy, seed=0).sample(critic_rate=0, varied=0)

    before.climb(reach, worth, rate=0.001)

    for chance, gain, old, new in zip(
        reach, worth, before.odds, Decisions(strategy, links).odds, strict=True
    ):
        assert (chance * gain * (new - old)).sum() > 0


def row(known, target, rank):
    return rank_features(known, known.me, target, [rank])[0]


@pytest.mark.parametrize("seats", [3, 5])
def test_the_model_decides_as_the_bot_does(seats, tmp_path):
    """The scores are so far apart that the best is always taken. Options with equal features count as one."""
    sharp, random = Networks(GAME.shapes), Random(seats)
    sharp.randomise(np.random.default_rng(seats))
    for network in sharp.named.values():
        network.layers[-1] *= 1e7
    sharp.save(file := tmp_path / "sharp.json")
    sharp.load(file)
    journal, game = replace(GAME, batch=1).journal(sharp, sharp), Table("cockroach", seats).new(seats)
    story, ranks = game.start().happenings, list(DECKS["standard"])
    for _ in range(12):
        [seat] = game.waiting
        asked = situation(game, seat, story, random)
        known, move = read_knowledge(asked), trained.play(load_strategy(file), asked, uses_habits=False)
        if asked.prompt.offers("accept"):
            assert (
                ANSWERS[answer_claim(known, asked.prompt.offers("peek"), LEARNING, journal, random)]
                == move.verb
            )
        else:
            target, card, claim = send(known, peeked_rank(asked), LEARNING, journal, random)
            aim = game.seats.index(move.one("target")), ranks.index(asked.view["card"] or move.one("card"))
            assert row(known, target, card) == pytest.approx(row(known, *aim))
            if aim == (target, card):
                assert row(known, target, claim) == pytest.approx(
                    row(known, target, ranks.index(move.one("claim")))
                )
        story += game.apply(seat, easy(asked)).happenings
