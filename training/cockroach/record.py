"""Games of self-play, with a record of all that could have happened at each step of a card's path.

A link is one seat's sending of the card to another, and the answer. Its record covers every card that the
leader might have sent, every target and every claim, not only those that were chosen. The path goes on past
the call to the last seat, as if everybody had peeked.
"""

from typing import NamedTuple

import numpy as np

from facedown.bots.cockroach.features import cards_to_lead, rank_features, stage_of, targets
from facedown.bots.cockroach.knowledge import is_surely_a_lie
from training.cockroach.endings import Endings, new_endings, record_endings
from training.cockroach.model import FEATURES, finish, taker_of
from training.cockroach.players import play_round, send
from training.cockroach.styles import ACCEPT, PEEK, REJECT
from training.cockroach.table import MOST_RANKS, Table, deal, known_by, take_stock
from training.game import Tables
from training.journal import LEARNING, MOST_SEATS, Journal
from training.luck import Luck
from training.networks import Array

MOST_ROUNDS = 8 * MOST_RANKS
MOST_SWAPS = 0.15  # each game has its own share of rounds that end with another card, from none to this


class Links(NamedTuple):
    """Each array is by link, and the links of a round follow one another."""

    round: Array
    depth: Array  # 0 for the leader's
    stage: Array
    sender: Array
    receiver: Array
    claim: Array
    goes_on: Array  # whether the next link is of the same path
    may_send: Array  # by target and card
    may_claim: Array  # by claim
    may_answer: Array  # by claim and answer
    sending: Array  # the sender's features, by target and rank
    answering: Array  # the receiver's features, by claim


def new_record(games: int) -> tuple[Links, Endings]:
    """With room for this many games of any length. Pages that are never written cost no memory."""
    rounds = games * MOST_ROUNDS
    count = rounds * (MOST_SEATS - 1)
    numbers = {
        name: np.zeros(count, int) for name in ("round", "depth", "stage", "sender", "receiver", "claim")
    }
    links = Links(
        **numbers,
        goes_on=np.zeros(count, bool),
        may_send=np.zeros((count, MOST_SEATS, MOST_RANKS), bool),
        may_claim=np.zeros((count, MOST_RANKS), bool),
        may_answer=np.zeros((count, MOST_RANKS, 3), bool),
        sending=np.zeros((count, MOST_SEATS, MOST_RANKS, FEATURES), np.float32),
        answering=np.zeros((count, MOST_RANKS, FEATURES), np.float32),
    )
    return links, new_endings(rounds)


def play_and_record(
    tables: Tables, journal: Journal, links: Links, endings: Endings, luck: Luck
) -> tuple[int, int]:
    """No seat notes another's habits. Returns the numbers of links and of rounds."""
    count = rounds = 0
    for game in range(len(tables.seats)):
        table, leader = deal(tables.seats[game], tables.varied[game], luck), 0
        swaps = MOST_SWAPS * luck.random()
        while leader >= 0:
            journal.used[:] = 0
            take_stock(table)
            length, card, accepted = play_round(
                table, leader, tables.players[game], tables.styles[game], journal, luck
            )
            for depth in range(len(table.hands) - 1):
                if depth >= length:
                    known = known_by(table, table.path[depth], depth)
                    table.path[depth + 1], _, table.claims[depth] = send(known, card, LEARNING, journal, luck)
                links.round[count] = rounds
                record_link(table, depth, links, count)
                count += 1
            record_endings(table, endings, rounds)
            taker = taker_of(table, length, card, accepted)
            if luck.random() < swaps:
                card = _another_card(table, taker, card, luck)
            endings.game[rounds], endings.card[rounds], endings.taker[rounds] = game, card, taker
            leader = finish(table, taker, card, tables.results[game])
            rounds += 1
    return count, rounds


def record_link(table: Table, depth: int, links: Links, link: int) -> None:
    sender, receiver, ranks = table.path[depth], table.path[depth + 1], range(len(table.in_play))
    links.depth[link], links.claim[link] = depth, table.claims[depth]
    links.stage[link] = stage_of(depth, len(table.hands))
    links.goes_on[link] = depth + 2 < len(table.hands)
    links.sender[link], links.receiver[link] = sender, receiver
    links.may_send[link], links.may_claim[link], links.may_answer[link] = False, False, False
    known, cards = known_by(table, sender, depth), cards_to_lead(known_by(table, table.path[0], 0))
    for target in targets(known):
        _copy(rank_features(known, sender, target, ranks), links.sending[link, target])
        for card in cards:
            links.may_send[link, target, card] = True
    known = known_by(table, receiver, depth + 1)
    _copy(rank_features(known, sender, receiver, ranks), links.answering[link])
    for claim in ranks:
        links.may_claim[link, claim] = table.in_play[claim] > 0
        links.may_answer[link, claim, REJECT] = True
        if not is_surely_a_lie(known, claim):
            links.may_answer[link, claim, ACCEPT] = True
            links.may_answer[link, claim, PEEK] = links.goes_on[link]


def _another_card(table: Table, taker: int, card: int, luck: Luck) -> int:
    """One of the leader's that would not end the game, and rather of a rank that the taker has."""
    total = 0
    for rank in range(len(table.in_play)):
        if table.hands[table.path[0], rank] and table.harm[taker, rank] < 1:
            weight = 1 + 3 * table.face_up[taker, rank]
            total += weight
            if luck.random() * total < weight:
                card = rank
    return card


def _copy(rows: list[tuple[float, ...]], into: Array) -> None:
    for rank, row in enumerate(rows):
        for column in range(len(row)):
            into[rank, column] = row[column]
