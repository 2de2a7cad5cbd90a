"""Self-play at Cockroach Poker: its sums, and its model of the bot."""

from copy import deepcopy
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
from training.cockroach.equilibrium import SelfPlay, Sparring
from training.cockroach.gains import Choices, Sums
from training.cockroach.model import GAME
from training.cockroach.planner import Planner, reply_to
from training.cockroach.players import answer_claim, send
from training.cockroach.prospects import Prospects
from training.cockroach.record import Links, new_record, play_and_record
from training.cockroach.styles import ACCEPT, PEEK, REJECT
from training.journal import LEARNING
from training.networks import Networks
from training.optimisers import Soap
from training.regimes import own_tables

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

    def prospects(self):
        return sum(self.aim[aim] * self.after_aim(aim[:1], aim[1]) for aim in product(TARGETS, CARDS))

    def with_seat(self, seat, rival):
        """The same round, with the rival's odds when that seat leads or is sent the card first."""
        mixed = deepcopy(self)
        if seat == 0:
            mixed.aim = rival.aim
            mixed.claims |= {(target,): rival.claims[target,] for target in TARGETS}
        else:
            mixed.answers[seat,] = rival.answers[seat,]
            mixed.claims |= {(seat, claim): rival.claims[seat, claim] for claim in CLAIMS}
        return mixed

    def every_way(self):
        """Each path to the last seat: its chance, its target, its first claim, and its sums."""
        for target, card, claim, second in product(TARGETS, CARDS, CLAIMS, CLAIMS):
            chance = self.aim[target, card] * self.claims[target,][card, claim]
            odds = self.odds(target, claim)
            links = Links(*[None] * len(Links._fields))._replace(
                depth=np.arange(2),
                sender=np.array([0, target]),
                receiver=np.array([target, 3 - target]),
                claim=np.array([claim, second]),
                goes_on=np.array([True, False]),
                may_send=odds.aim > 0,
            )
            sums = Sums(links, odds, np.array([self.worth] * 2))
            yield chance * self.claims[target, claim][card, second], target, claim, sums

    def odds(self, target, claim):
        aims = np.zeros((2, 6, RANKS))
        aims[0], aims[1, 3 - target, :2] = self.aim, 1
        return Choices(
            aims, *(np.array([by[target,], by[target, claim]]) for by in (self.claims, self.answers))
        )


def close_to(value):
    return pytest.approx(value, abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_over_all_paths_each_option_is_given_its_worth_by_the_rules(seed):
    game = Round(np.random.default_rng(seed))
    ways = list(game.every_way())
    assert sum(chance * sums.expected[0] for chance, *_, sums in ways) == close_to(game.prospects())
    for target, card in product(TARGETS, CARDS):
        found = sum(chance * sums.worth.aim[0, target, card] for chance, *_, sums in ways)
        assert found == close_to(game.after_aim((target,), card)[0])

    for target, claim in product(TARGETS, CLAIMS):
        path, there = (target,), [(p, sums.reach, sums.worth) for p, seat, _, sums in ways if seat == target]
        for card in CARDS:
            found = sum(
                p * reach.claim[0, card, 0] * worth.claim[0, card, claim] for p, reach, worth in there
            )
            assert found == close_to(game.aim[target, card] * game.after_claim(path, card, claim)[0])
        for answer in ACCEPT, REJECT, PEEK:
            found = sum(
                p * reach.answer[0, claim, 0] * worth.answer[0, claim, answer] for p, reach, worth in there
            )
            heard = [game.aim[target, card] * game.claims[path][card, claim] for card in CARDS]
            expected = sum(
                heard[card] * game.after_answer(path, card, claim, answer)[target] for card in CARDS
            )
            assert found == close_to(expected)


def replies(game, rival):
    return [
        (p, target, reply_to(sums, rival.odds(target, claim))) for p, target, claim, sums in game.every_way()
    ]


@pytest.mark.parametrize("seed", range(3))
def test_a_rival_judges_a_card_or_a_peek_by_how_it_would_go_on_itself(seed):
    random = np.random.default_rng(seed)
    game, rival = Round(random), Round(random)
    ways = replies(game, rival)
    for target, card in product(TARGETS, CARDS):
        found = sum(chance * reply.worth.aim[0, target, card] for chance, _, reply in ways)
        assert found == close_to(game.with_seat(0, rival).after_aim((target,), card)[0])

    for target, claim in product(TARGETS, CLAIMS):
        there = [(chance, reply) for chance, seat, reply in ways if seat == target]
        found = sum(
            p * each.reach.answer[0, claim, 0] * each.worth.answer[0, claim, PEEK] for p, each in there
        )
        passes = [game.with_seat(target, rival).after_aim((target, claim), card)[target] for card in CARDS]
        assert found == close_to(game.aim[target, :2] * game.claims[target,][:2, claim] @ passes)


@pytest.mark.parametrize("seed", range(3))
def test_a_leak_is_how_the_rivals_gain_grows_with_the_odds_of_an_option(seed, monkeypatch):
    monkeypatch.setattr("training.cockroach.planner.MOST_WEIGHT", np.inf)  # a cap biases the mean
    random = np.random.default_rng(seed)
    game, rival = Round(random), Round(random)
    ways = replies(game, rival)

    def growth(seat, odds_of, option):
        """The gain is linear in each of the odds, so a step of 1 gives its slope."""
        likelier = deepcopy(game)
        odds_of(likelier)[option] += 1
        after, before = (
            each.with_seat(seat, rival).prospects() - each.prospects() for each in (likelier, game)
        )
        return close_to(after[seat] - before[seat])

    for target in TARGETS:
        there = [[chance * leak[0] for leak in reply.leaks] for chance, seat, reply in ways if seat == target]
        aim, claim, answer = map(sum, zip(*there, strict=True))
        for option in product([target], CARDS):
            assert aim[option] == growth(target, lambda each: each.aim, option)
        for option in product(CARDS, CLAIMS):
            assert claim[option] == growth(target, lambda each, path=(target,): each.claims[path], option)
        for option in product(CLAIMS, (ACCEPT, REJECT, PEEK)):
            assert answer[option] == growth(0, lambda each, path=(target,): each.answers[path], option)


@pytest.fixture(scope="module")
def one_game():
    """Its links, endings and result."""
    game, random, record = replace(GAME, batch=1), np.random.default_rng(0), new_record(1)
    tables, journal = own_tables(game, random, 0), game.journal(game.strategy(), game.strategy())
    sizes = play_and_record(tables, journal, *record, random)
    links, endings = (
        part._make(each[:size] for each in part) for part, size in zip(record, sizes, strict=True)
    )
    return links, endings, tables.results[0]


@pytest.fixture
def recorder(one_game):
    def again(tables, journal, links, endings, luck):
        for recorded, into in zip((*one_game[0], *one_game[1]), (*links, *endings), strict=True):
            into[: len(recorded)] = recorded
        return len(one_game[0].depth), len(one_game[1].game)

    return again


def growth_of(gains, before, networks, links):
    """Of each kind of decision, since it had the odds `before`."""
    parts = zip(gains, before, Decisions(networks, links).odds, strict=True)
    return [(gain * (new - old)).sum() for gain, old, new in parts]


def test_a_planner_learns_to_favour_the_options_that_are_worth_more(recorder):
    planner, (_, sums) = Planner(GAME.strategy()), SelfPlay(GAME.strategy(), 0, recorder).sample(0, 0)
    before = Decisions(planner.networks, sums.links).odds
    reach, worth, _ = reply_to(sums, before)

    planner.learn(sums, rate=0.001, entropy=0)

    assert min(growth_of(map(np.multiply, reach, worth), before, planner.networks, sums.links)) > 0


@pytest.mark.parametrize("caution", [0, 1000])
def test_a_strategy_learns_what_is_worth_more_or_with_caution_what_leaks_less(caution, recorder, monkeypatch):
    monkeypatch.setattr("training.cockroach.equilibrium.CAUTION", caution)
    monkeypatch.setattr("training.cockroach.equilibrium.NOVICE_STEPS", 0)
    strategy = GAME.strategy().copy(Soap)
    _, sums = SelfPlay(strategy, 0, recorder).sample(0, 0)
    leaks = Planner(strategy).learn(sums, rate=0, entropy=0)

    Sparring(SelfPlay(strategy, 0, recorder)).learn(rate=0.001, barrier=0)

    gains = map(np.negative, leaks) if caution else map(np.multiply, sums.reach, sums.worth)
    assert min(growth_of(gains, sums.odds, strategy, sums.links)) > 0


def test_the_critic_knows_a_lost_game_and_learns_from_the_rounds_that_follow(one_game):
    (_, endings, result), critic = one_game, Prospects(np.random.default_rng(0))
    rounds = np.arange(len(endings.game))
    expected = np.tile(np.float32([-0.7, -0.1, -0.1, -0.1, 0, 0]), (len(rounds), 1))
    expected[0] = np.nan  # the first round follows no ending

    for _ in range(12):
        critic.learn(endings, critic.judge(endings), expected, rate=0.02)

    *others, last = critic.judge(endings)[rounds, endings.card, endings.taker]
    assert last.tolist() == (-result).tolist()
    assert np.mean(others, axis=0) == pytest.approx(expected[1], abs=0.15)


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
