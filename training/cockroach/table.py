"""The rules of Cockroach Poker over arrays, for speed: by default, boxed, or with another losing count."""

from typing import NamedTuple

import numpy as np

from facedown.bots.cockroach.features import Knowledge, danger_of, harm_of, running_out_of
from training.luck import Luck, below
from training.networks import ListLike

MOST_RANKS = 13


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
    ranks = 8 if boxed else MOST_RANKS
    hands, in_play = np.zeros((seats, ranks), np.int64), np.full(ranks, 8)
    deck = [card // 8 for card in range(8 * ranks)]
    for dealt in range(8 * ranks):
        hands[dealt % seats, deck.pop(below(luck, len(deck)))] += 1
    table = Table(
        2 + below(luck, 4) if varied and not boxed else 4,
        boxed,
        hands,
        np.zeros((seats, ranks), np.int64),
        in_play,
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
