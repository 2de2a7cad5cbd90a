"""The strong bot's rivals on the real engine: `facedown simulate --bots training.cockroach.rivals:NAME`."""

from collections import defaultdict
from functools import partial

from facedown.bots import Situation
from facedown.bots.cockroach import trained
from facedown.bots.cockroach.knowledge import ANSWERS, peeked_rank, read_knowledge, sending
from facedown.bots.cockroach.network import load_strategy
from facedown.engine import Move
from training.cockroach import styles
from training.cockroach.model import GAME
from training.game import Style, load_style

PLANNER_FILE = GAME.learner_file.with_name("planner.npy")


def play_style(style: Style, situation: Situation) -> Move:
    traits, known, random = defaultdict(float, style), read_knowledge(situation), situation.random
    lately = _lately_honest(situation)
    if situation.prompt.offers("accept"):
        return Move(ANSWERS[styles.answer(traits, known, lately, situation.prompt.offers("peek"), random)])
    return sending(situation, *styles.send(traits, known, lately, peeked_rank(situation), random))


def _lately_honest(situation: Situation) -> list[float]:
    seats = [seat["seat"] for seat in situation.view["seats"]]
    lately, claims = [0.0] * len(seats), []
    for each in situation.happenings:
        if each.kind in ("offered", "passed"):
            claims.append(each)
        elif each.kind == "took":
            for claim in claims:
                styles.note_claim(lately, seats.index(claim.seat), claim.word in each.cards)
            claims.clear()
    return lately


contrarian = partial(play_style, styles.TRICKS["contrarian"])
false_saint = partial(play_style, styles.TRICKS["false_saint"])
false_liar = partial(play_style, styles.TRICKS["false_liar"])


def best_simple(situation: Situation) -> Move:
    return play_style(load_style(GAME.best_simple_file), situation)


def learner(situation: Situation) -> Move:
    return trained.play(load_strategy(GAME.learner_file), situation, is_strong=False)


def planner(situation: Situation) -> Move:
    return trained.play(load_strategy(PLANNER_FILE), situation, is_strong=False)
