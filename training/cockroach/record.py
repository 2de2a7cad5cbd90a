"""Games of self-play, with a record of all that could have happened at each step of a card's path.

A link is one seat's sending of the card to another, and the answer. Its record covers every card that the
leader held, every target and every claim, not only those that were chosen.
"""

from typing import NamedTuple

import numpy as np

from facedown.bots.cockroach.features import rank_features, stage_of, targets
from facedown.bots.cockroach.knowledge import is_surely_a_lie
from training.cockroach.model import FEATURES, finish, next_round
from training.cockroach.positions import POSITION_FEATURES, describe
from training.cockroach.styles import ACCEPT, PEEK, REJECT
from training.cockroach.table import MOST_RANKS, Table, deal, has_lost, known_by, next_leader, take
from training.game import Tables
from training.journal import LEARNING, MOST_SEATS, ROUNDS, Journal
from training.luck import Luck
from training.networks import Array

MOST_ROUNDS = 8 * MOST_RANKS


class Links(NamedTuple):
    """Each array is by link, and the links of a round follow one another."""

    round: Array
    depth: Array  # 0 for the leader's
    stage: Array
    sender: Array
    receiver: Array
    card: Array
    claim: Array
    peeked: Array
    may_send: Array  # by target and card
    may_claim: Array  # by claim
    may_answer: Array  # by claim and answer
    sending: Array  # the sender's features, by target and rank
    answering: Array  # the receiver's features, by claim


class Endings(NamedTuple):
    """Each array is by round and card."""

    possible: Array  # by seat: whether there is such a seat, and the leader held the card
    loses: Array  # by seat: whether taking the card ends its game
    positions: Array  # by seat, and by whether it takes the card: the critic's features


def new_record(games: int) -> tuple[Links, Endings]:
    """With room for this many games of any length. Pages that are never written cost no memory."""
    rounds = games * MOST_ROUNDS
    count = rounds * (MOST_SEATS - 1)
    numbers = {
        name: np.zeros(count, int)
        for name in ("round", "depth", "stage", "sender", "receiver", "card", "claim")
    }
    links = Links(
        **numbers,
        peeked=np.zeros(count, bool),
        may_send=np.zeros((count, MOST_SEATS, MOST_RANKS), bool),
        may_claim=np.zeros((count, MOST_RANKS), bool),
        may_answer=np.zeros((count, MOST_RANKS, 3), bool),
        sending=np.zeros((count, MOST_SEATS, MOST_RANKS, FEATURES), np.float32),
        answering=np.zeros((count, MOST_RANKS, FEATURES), np.float32),
    )
    shape = (rounds, MOST_RANKS, MOST_SEATS)
    positions = np.zeros((*shape, 2, POSITION_FEATURES), np.float32)
    return links, Endings(np.zeros(shape, bool), np.zeros(shape, bool), positions)


def play_and_record(tables: Tables, journal: Journal, links: Links, endings: Endings, luck: Luck) -> int:
    """No seat notes another's habits. Returns the number of links."""
    count = 0
    for game in range(len(tables.seats)):
        table, leader = deal(tables.seats[game], tables.varied[game], luck), 0
        while leader >= 0:
            length, card, accepted = next_round(table, leader, tables, game, journal, luck)
            number = journal.used[ROUNDS] - 1
            for depth in range(length):
                links.round[count], links.card[count], links.peeked[count] = number, card, depth + 1 < length
                record_link(table, depth, links, count)
                count += 1
            record_endings(table, endings, number)
            leader = finish(table, length, card, accepted, tables.results[game])
    return count


def record_link(table: Table, depth: int, links: Links, link: int) -> None:
    sender, receiver, ranks = table.path[depth], table.path[depth + 1], range(len(table.in_play))
    links.depth[link], links.claim[link] = depth, table.claims[depth]
    links.stage[link] = stage_of(depth, len(table.hands))
    links.sender[link], links.receiver[link] = sender, receiver
    links.may_send[link], links.may_claim[link], links.may_answer[link] = False, False, False
    known = known_by(table, sender, depth)
    for target in targets(known):
        _copy(rank_features(known, sender, target, ranks), links.sending[link, target])
        for card in ranks:
            links.may_send[link, target, card] = table.hands[table.path[0], card] > 0
    known = known_by(table, receiver, depth + 1)
    _copy(rank_features(known, sender, receiver, ranks), links.answering[link])
    for claim in ranks:
        links.may_claim[link, claim] = table.in_play[claim] > 0
        links.may_answer[link, claim, REJECT] = True
        if not is_surely_a_lie(known, claim):
            links.may_answer[link, claim, ACCEPT] = True
            links.may_answer[link, claim, PEEK] = depth + 2 < len(table.hands)


def record_endings(table: Table, endings: Endings, number: int) -> None:
    seats = len(table.hands)
    endings.possible[number] = False
    for card in range(len(table.in_play)):
        for seat in range(seats if table.hands[table.path[0], card] else 0):
            endings.possible[number, card, seat] = True
            for takes in range(2):
                taker = seat if takes else (seat + 1) % seats
                take(table, taker, card, 1)
                position = endings.positions[number, card, seat, takes]
                describe(table, seat, next_leader(table, taker), LEARNING, position)
                if takes:
                    endings.loses[number, card, seat] = has_lost(table, seat, card)
                take(table, taker, card, -1)


def _copy(rows: list[tuple[float, ...]], into: Array) -> None:
    for rank, row in enumerate(rows):
        for column in range(len(row)):
            into[rank, column] = row[column]
