"""The rules of Cockroach Poker over arrays, for speed: by default, boxed, or with another losing count."""

from typing import NamedTuple

import numpy as np

from facedown.bots.cockroach.features import Knowledge, danger_of, harm_of, running_out_of
from training.luck import Luck, below
from training.networks import Array, ListLike

MOST_RANKS, COPIES = 13, 8


class Table(NamedTuple):
    """The fields that `Knowledge` has too mean the same there."""

    losing_count: int
    boxed: bool  # the taker leads, and an empty hand loses
    hands: ListLike  # a card that travels stays in its leader's hand until it is taken
    face_up: ListLike
    in_play: ListLike
    harm: ListLike
    danger: ListLike
    running_out: ListLike
    path: ListLike  # the seats that the travelling card has reached, from its leader on
    claims: ListLike
    honesty: ListLike
    trust: ListLike
    lately_honest: ListLike  # by seat, for the simple policies


def deal(seats: int, varied: bool, luck: Luck) -> Table:
    boxed = varied and luck.random() < 0.4
    hands = deal_hands(seats, boxed, luck)
    return table_of(2 + below(luck, 4) if varied and not boxed else 4, boxed, hands, np.zeros_like(hands))


def deal_hands(seats: int, boxed: bool, luck: Luck) -> Array:
    ranks = 8 if boxed else MOST_RANKS
    hands, deck = np.zeros((seats, ranks), np.int64), [card // COPIES for card in range(COPIES * ranks)]
    for dealt in range(COPIES * ranks):
        hands[dealt % seats, deck.pop(below(luck, len(deck)))] += 1
    return hands


def table_of(losing_count: int, boxed: bool, hands: Array, face_up: Array) -> Table:
    """Between two rounds, and with no habits. Play changes `hands` and `face_up` in place."""
    seats, ranks = hands.shape
    table = Table(
        losing_count,
        boxed,
        hands,
        face_up,
        hands.sum(axis=0),
        np.zeros((seats, ranks)),
        np.zeros(seats),
        np.zeros(seats),
        np.zeros(seats, np.int64),
        np.zeros(seats, np.int64),
        np.zeros((seats, 3)),
        np.zeros((seats, 3)),
        np.zeros(seats),
    )
    take_stock(table)
    return table


def take_stock(table: Table) -> None:
    for seat in range(len(table.hands)):
        for rank in range(len(table.in_play)):
            short = table.losing_count - table.face_up[seat, rank]
            table.harm[seat, rank] = harm_of(short, table.in_play[rank])
        table.danger[seat] = danger_of(table.harm[seat], table.in_play)
        table.running_out[seat] = running_out_of(table.hands[seat].sum(), table.boxed)


def known_by(table: Table, me: int, links: int) -> Knowledge:
    """After this many claims for the travelling card."""
    return Knowledge(
        me,
        table.hands[me],
        table.in_play,
        table.harm,
        table.danger,
        table.running_out,
        table.path[:links],
        table.claims[:links],
        table.honesty,
        table.trust,
    )


def take(table: Table, taker: int, card: int, copies: int = 1) -> None:
    """With -1 copies, undoes it."""
    table.hands[table.path[0], card] -= copies
    table.in_play[card] -= copies
    table.face_up[taker, card] += copies


def has_lost(table: Table, taker: int, card: int) -> bool:
    is_out = table.boxed and not table.hands[taker].any()
    return bool(is_out or table.face_up[taker, card] == table.losing_count)


def next_leader(table: Table, taker: int) -> int:
    if table.boxed:
        return taker
    seats = len(table.hands)
    for step in range(1, seats + 1):
        leader: int = (table.path[0] + step) % seats
        if table.hands[leader].any():
            break
    return leader


def taker_of(table: Table, links: int, card: int, accepted: bool) -> int:
    is_right = accepted == (table.claims[links - 1] == card)
    taker: int = table.path[links - 1] if is_right else table.path[links]
    return taker


def finish(table: Table, taker: int, card: int, results: Array) -> int:
    """Returns the next leader. At the end of the game it fills in the results, and returns -1."""
    take(table, taker, card)
    if has_lost(table, taker, card):
        results[taker] = 1
    elif table.in_play.any():
        return next_leader(table, taker)
    else:
        results[: len(table.hands)] = 1 / len(table.hands)
    return -1
