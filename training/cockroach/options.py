"""All that a seat could do at one link of a card's path, at several tables of the same size.

A link is one seat's sending of the card to another, and the answer. Its options cover every card that the
leader might have sent and every claim, not only those that were chosen.

Options are given by table, rank and option, as the place of each one's score, or as BARRED.
Scores are by row of features and output, end to end.
"""

import numpy as np

from facedown.bots.cockroach.features import cards_to_lead, describe, targets
from facedown.bots.cockroach.knowledge import is_surely_a_lie
from facedown.bots.cockroach.network import OUTPUTS, WIDTH
from facedown.bots.cockroach.trained import AIM, LIE, TRUTH
from training.cockroach.styles import ACCEPT, PEEK, REJECT
from training.cockroach.table import MOST_RANKS, Table, known_by
from training.networks import Array

BARRED = -1


def aims(tables: list[Table], depth: int) -> tuple[Array, Array]:
    """The rows of features for every target, and the options by card and target."""
    seats, ranks = tables[0].hands.shape
    rows, first = np.zeros((len(tables) * (seats - 1 - depth) * ranks, WIDTH), np.float32), 0
    scored_by = np.full((len(tables), MOST_RANKS, seats), BARRED)
    for place, table in enumerate(tables):
        known, cards = known_by(table, table.path[depth], depth), possible_cards(table)
        for target in targets(known):
            describe(known, known.me, target, rows[first : first + ranks])
            for card in cards:
                scored_by[place, card, target] = OUTPUTS * (first + card) + AIM
            first += ranks
    return rows, scored_by


def claims(tables: list[Table], depth: int, aimed_by: Array) -> Array:
    """By card and claim, once the link's target is in the path. They share the rows of the aims."""
    scored_by = np.full((len(tables), MOST_RANKS, MOST_RANKS), BARRED)
    for place, table in enumerate(tables):
        for card in range(MOST_RANKS):
            aim = aimed_by[place, card, table.path[depth + 1]]
            if aim != BARRED:
                for claim in range(len(table.in_play)):
                    score = aim - AIM + OUTPUTS * (claim - card) + (TRUTH if claim == card else LIE)
                    scored_by[place, card, claim] = score if table.in_play[claim] else BARRED
    return scored_by


def answers(tables: list[Table], depth: int) -> tuple[Array, Array]:
    """The rows of features, and the options by claim and answer."""
    seats, ranks = tables[0].hands.shape
    rows = np.zeros((len(tables) * ranks, WIDTH), np.float32)
    scored_by = np.full((len(tables), MOST_RANKS, OUTPUTS), BARRED)
    for place, table in enumerate(tables):
        known = known_by(table, table.path[depth + 1], depth + 1)
        describe(known, table.path[depth], known.me, rows[place * ranks : (place + 1) * ranks])
        for claim in range(ranks):
            first = OUTPUTS * (place * ranks + claim)
            scored_by[place, claim, REJECT] = first + REJECT if table.in_play[claim] else BARRED
            if not is_surely_a_lie(known, claim):
                scored_by[place, claim, ACCEPT] = first + ACCEPT
                scored_by[place, claim, PEEK] = first + PEEK if depth + 2 < seats else BARRED
    return rows, scored_by


def possible_cards(table: Table) -> list[int]:
    return cards_to_lead(known_by(table, table.path[0], 0))
