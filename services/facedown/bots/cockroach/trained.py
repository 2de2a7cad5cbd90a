"""The strong bot of Cockroach Poker: a strategy found by self-play, and bets on its rivals' habits."""

from heapq import nlargest
from pathlib import Path

from facedown.bots.cockroach.features import (
    STAGES,
    Knowledge,
    cards_to_lead,
    lone_peril,
    rank_features,
    stage_of,
    targets,
)
from facedown.bots.cockroach.habits import on_honesty, overrules, reliance, stake_of
from facedown.bots.cockroach.knowledge import ANSWERS, is_surely_a_lie, peeked_rank, read_knowledge, sending
from facedown.bots.network import Strategy, load_strategy, softmax_pick
from facedown.bots.situation import Situation
from facedown.engine import Move

STRATEGY_FILE = Path(__file__).with_name("strategy.json")
TRUTH, LIE = 0, 1  # the outputs of a network for claims
MOST_TARGETS = 5  # at a larger table it weighs only the seats that are nearest to losing
# How often a seat in `lone_peril` that cannot peek makes the call that refuses that rank, whatever its
# network says. Self-play seldom meets so lopsided a table.
SAFE_CALLS = 0.75


def strong(situation: Situation) -> Move:
    return play(load_strategy(STRATEGY_FILE), situation, is_strong=True)


def play(strategy: Strategy, situation: Situation, is_strong: bool) -> Move:
    """Only the strong bot bets on habits and makes safe calls: a rival trained against it does not."""
    decide = _answer if situation.prompt.offers("accept") else _send
    return decide(strategy, situation, read_knowledge(situation), is_strong)


def _answer(strategy: Strategy, situation: Situation, known: Knowledge, is_strong: bool) -> Move:
    sender, claim, random = known.senders[-1], known.claims[-1], situation.random
    if is_surely_a_lie(known, claim):
        return Move("reject")
    stage = STAGES[stage_of(len(known.claims) - 1, len(known.danger))]
    scores = strategy[f"{stage} answer"].scores(rank_features(known, sender, known.me, [claim])[0])
    offered = {
        verb: score for verb, score in zip(ANSWERS, scores, strict=True) if situation.prompt.offers(verb)
    }
    answer = softmax_pick(offered, random)
    if (
        is_strong
        and "peek" not in offered
        and (peril := lone_peril(known)) >= 0
        and random.random() < SAFE_CALLS
    ):
        answer = "accept" if claim == peril else "reject"
    relied = on_honesty(known.honesty[sender], known.harm, sender, known.me, claim)
    if is_strong and overrules(relied, answer == "peek", random.random()):
        return Move("accept" if relied > 0 else "reject")
    return Move(answer)


def _send(strategy: Strategy, situation: Situation, known: Knowledge, is_strong: bool) -> Move:
    peeked, random = peeked_rank(situation), situation.random
    cards = [peeked] if peeked >= 0 else cards_to_lead(known)
    stage = STAGES[stage_of(len(known.claims), len(known.danger))]
    aims = {
        (seat, card): row
        for seat in nlargest(
            MOST_TARGETS, targets(known), key=lambda seat: (known.danger[seat], random.random())
        )
        for card, row in zip(cards, rank_features(known, known.me, seat, cards), strict=True)
    }
    scores = strategy[f"{stage} aim"].score_each(aims)
    target, card = softmax_pick({aim: score for aim, (score,) in scores.items()}, random)
    ranks = [rank for rank, copies in enumerate(known.in_play) if copies]
    relied = reliance(known.trust[target], stake_of(known.harm, target, known.me, card))
    if is_strong and random.random() < abs(relied):
        ranks = [rank for rank in ranks if (rank == card) == (relied < 0)] or ranks
    rows = dict(zip(ranks, rank_features(known, known.me, target, ranks), strict=True))
    claims = strategy[f"{stage} claim"].score_each(rows)
    claim = softmax_pick({rank: claims[rank][TRUTH if rank == card else LIE] for rank in ranks}, random)
    return sending(situation, target, card, claim)
