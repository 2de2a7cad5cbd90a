"""The strong bot of Cockroach Poker: every decision is drawn from a strategy that was found by self-play."""

from pathlib import Path

from facedown.bots.cockroach.features import answer_features, card_features, lie_features, target_features
from facedown.bots.cockroach.knowledge import (
    ANSWERS,
    is_surely_a_lie,
    peeked_rank,
    read_knowledge,
    sending,
    targets,
)
from facedown.bots.network import Strategy, load_strategy
from facedown.bots.situation import Situation
from facedown.engine import Move

STRATEGY_FILE = Path(__file__).with_name("strategy.json")
TRUTH, LIE = 0, 1  # the outputs of the network "honesty"


def strong(situation: Situation) -> Move:
    return play(load_strategy(STRATEGY_FILE), situation)


def play(strategy: Strategy, situation: Situation) -> Move:
    return _answer(strategy, situation) if situation.prompt.offers("accept") else _send(strategy, situation)


def _answer(strategy: Strategy, situation: Situation) -> Move:
    known = read_knowledge(situation)
    if is_surely_a_lie(known):
        return Move("reject")
    allowed = [place for place, verb in enumerate(ANSWERS) if situation.prompt.offers(verb)]
    features = answer_features(known, known.senders[-1], known.claims[-1])
    return Move(ANSWERS[strategy["answer"].pick_output(features, allowed, situation.random)])


def _send(strategy: Strategy, situation: Situation) -> Move:
    known, card, random = read_knowledge(situation), peeked_rank(situation), situation.random
    seats = {seat: target_features(known, seat, card) for seat in targets(known)}
    target = strategy["target"].pick_candidate(seats, random)
    if card < 0:
        held = {rank: card_features(known, target, rank) for rank, copies in enumerate(known.hand) if copies}
        card = strategy["card"].pick_candidate(held, random)
    ranks = [rank for rank, copies in enumerate(known.in_play) if copies and rank != card]
    honesty = strategy["honesty"].pick_output(card_features(known, target, card), (TRUTH, LIE), random)
    if honesty == TRUTH or not ranks:
        return sending(situation, target, card, card)
    lies = {rank: lie_features(known, target, card, rank) for rank in ranks}
    return sending(situation, target, card, strategy["lie"].pick_candidate(lies, random))
