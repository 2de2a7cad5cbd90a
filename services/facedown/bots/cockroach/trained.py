"""The strong bot of Cockroach Poker: a strategy found by self-play, and bets on its rivals' habits."""

from heapq import nlargest
from pathlib import Path

import numpy as np

from facedown.bots.cockroach.features import Knowledge, cards_to_lead, describe, lone_peril, stage_of, targets
from facedown.bots.cockroach.habits import on_honesty, overrules, reliance, stake_of
from facedown.bots.cockroach.haste import all_rivals_are_hasty
from facedown.bots.cockroach.knowledge import ANSWERS, is_surely_a_lie, peeked_rank, read_knowledge, sending
from facedown.bots.cockroach.network import WIDTH, Matrix, load_strategy, scores_of
from facedown.bots.network import softmax_pick
from facedown.bots.situation import Situation
from facedown.engine import Move

STRATEGY_FILE = Path(__file__).with_name("strategy.npy")
HUNTER_FILE = STRATEGY_FILE.with_name("hunter.npy")  # for simple rivals: no clever one has trained it
SEND, ANSWER = range(2)  # the networks of a stage
AIM, TRUTH, LIE = range(3)  # the outputs of SEND: the rank as the card, as a true claim, and as a false one
MOST_TARGETS = 5  # at a larger table it weighs only the seats that are nearest to losing
# How often a seat in `lone_peril` that cannot peek makes the call that refuses that rank, whatever its
# network says. Self-play seldom meets so lopsided a table.
SAFE_CALLS = 0.75


def strong(situation: Situation) -> Move:
    file = HUNTER_FILE if all_rivals_are_hasty(situation) else STRATEGY_FILE
    return play(load_strategy(file), situation, is_strong=True)


def play(strategy: Matrix, situation: Situation, is_strong: bool) -> Move:
    """Only the strong bot bets on habits and makes safe calls: a rival trained against it does not."""
    decide = _answer if situation.prompt.offers("accept") else _send
    return decide(strategy, situation, read_knowledge(situation), is_strong)


def _answer(strategy: Matrix, situation: Situation, known: Knowledge, is_strong: bool) -> Move:
    sender, claim, random = known.senders[-1], known.claims[-1], situation.random
    if is_surely_a_lie(known, claim):
        return Move("reject")
    network = strategy[stage_of(len(known.claims) - 1, len(known.danger)), ANSWER]
    scores = _scores(network, known, sender, known.me)[claim]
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


def _send(strategy: Matrix, situation: Situation, known: Knowledge, is_strong: bool) -> Move:
    peeked, random = peeked_rank(situation), situation.random
    cards = [peeked] if peeked >= 0 else cards_to_lead(known)
    seats = nlargest(MOST_TARGETS, targets(known), key=lambda seat: (known.danger[seat], random.random()))
    network = strategy[stage_of(len(known.claims), len(known.danger)), SEND]
    scores = {seat: _scores(network, known, known.me, seat) for seat in seats}
    aims = {(seat, card): scores[seat][card][AIM] for seat in seats for card in cards}
    target, card = softmax_pick(aims, random)
    ranks = [rank for rank, copies in enumerate(known.in_play) if copies]
    relied = reliance(known.trust[target], stake_of(known.harm, target, known.me, card))
    if is_strong and random.random() < abs(relied):
        ranks = [rank for rank in ranks if (rank == card) == (relied < 0)] or ranks
    claim = softmax_pick(
        {rank: scores[target][rank][TRUTH if rank == card else LIE] for rank in ranks}, random
    )
    return sending(situation, target, card, claim)


def _scores(network: Matrix, known: Knowledge, sender: int, receiver: int) -> list[list[float]]:
    """By rank and output."""
    rows = np.zeros((len(known.hand), WIDTH), np.float32)
    describe(known, sender, receiver, rows)
    scores: list[list[float]] = scores_of(network, rows).tolist()
    return scores
