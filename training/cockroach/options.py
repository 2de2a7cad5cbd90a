"""All that a seat could do at one link of a card's path, at several tables of the same size.

A link is one seat's sending of the card to another, and the answer. Its options cover every card that the
leader might have sent and every claim, not only those that were chosen.
"""

from typing import NamedTuple

import numpy as np

from facedown.bots.cockroach.features import cards_to_lead, rank_features, stage_of, targets
from facedown.bots.cockroach.knowledge import is_surely_a_lie
from facedown.bots.cockroach.trained import LIE, TRUTH
from training.cockroach.layers import new_inputs
from training.cockroach.model import FEATURES
from training.cockroach.players import AIM, ANSWER, CLAIM
from training.cockroach.styles import ACCEPT, PEEK, REJECT
from training.cockroach.table import MOST_RANKS, Table, known_by
from training.networks import Array

BARRED = -1


class Options(NamedTuple):
    network: int
    inputs: Array
    # By table, rank and option: which of the scores is the option's, or BARRED. Scores are by row and output.
    scored_by: Array
    width: int  # each run of this many options is one decision


def aims(tables: list[Table], depth: int) -> Options:
    """By card and target. Only a leader chooses the card."""
    seats = len(tables[0].hands)
    rows: list[tuple[float, ...]] = []
    scored_by = np.full((len(tables), MOST_RANKS, seats), BARRED)
    for place, table in enumerate(tables):
        known, cards = known_by(table, table.path[depth], depth), possible_cards(table)
        for target in targets(known):
            for number, card in enumerate(cards):
                scored_by[place, card, target] = len(rows) + number
            rows.extend(rank_features(known, known.me, target, cards))
    width = seats if depth else MOST_RANKS * seats
    return Options(3 * stage_of(depth, seats) + AIM, _inputs(rows), scored_by, width)


def claims(tables: list[Table], depth: int) -> Options:
    """By card and claim, once the link's target is in the path."""
    rows: list[tuple[float, ...]] = []
    scored_by = np.full((len(tables), MOST_RANKS, MOST_RANKS), BARRED)
    for place, table in enumerate(tables):
        known, ranks = known_by(table, table.path[depth], depth), _ranks_in_play(table)
        for card in possible_cards(table):
            for number, claim in enumerate(ranks):
                scored_by[place, card, claim] = 2 * (len(rows) + number) + (TRUTH if claim == card else LIE)
        rows.extend(rank_features(known, known.me, table.path[depth + 1], ranks))
    return Options(3 * stage_of(depth, len(tables[0].hands)) + CLAIM, _inputs(rows), scored_by, MOST_RANKS)


def answers(tables: list[Table], depth: int) -> Options:
    """By claim and answer."""
    seats = len(tables[0].hands)
    rows: list[tuple[float, ...]] = []
    scored_by = np.full((len(tables), MOST_RANKS, 3), BARRED)
    for place, table in enumerate(tables):
        known, ranks = known_by(table, table.path[depth + 1], depth + 1), _ranks_in_play(table)
        for number, claim in enumerate(ranks):
            first = 3 * (len(rows) + number)
            scored_by[place, claim, REJECT] = first + REJECT
            if not is_surely_a_lie(known, claim):
                scored_by[place, claim, ACCEPT] = first + ACCEPT
                scored_by[place, claim, PEEK] = first + PEEK if depth + 2 < seats else BARRED
        rows.extend(rank_features(known, table.path[depth], known.me, ranks))
    return Options(3 * stage_of(depth, seats) + ANSWER, _inputs(rows), scored_by, 3)


def possible_cards(table: Table) -> list[int]:
    return cards_to_lead(known_by(table, table.path[0], 0))


def _ranks_in_play(table: Table) -> list[int]:
    return [rank for rank in range(len(table.in_play)) if table.in_play[rank]]


def _inputs(rows: list[tuple[float, ...]]) -> Array:
    inputs = new_inputs(FEATURES, len(rows))
    for column, row in enumerate(rows):
        for feature in range(FEATURES):
            inputs[feature, column] = row[feature]
    return inputs
