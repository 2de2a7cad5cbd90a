"""The state of the model of Cosmic Poker, and what one seat knows of it."""

from typing import NamedTuple

import numpy as np

from facedown.bots.cosmic.features import HANDS_REMEMBERED, MACRON, Holding, Knowledge
from training.networks import ListLike

COMPROMISES, STANDING, SIZE, SPARE, EDICTS = range(5)  # columns of `Table.holdings`

# More bits for `Table.powers`, after the four that the bot's features have. Other powers do nothing here.
CONNOISSEUR, SYMBIOTE, LOW_BALL, AURA, MIND, SEEKER, CLONE = (1 << bit for bit in range(4, 11))


class Table(NamedTuple):
    """Arrays are by seat, and those that `Knowledge` has too mean the same there. Chips are not rounded."""

    ante: float
    compromise_odds: float
    dead_money: ListLike  # one number
    chips: ListLike
    stakes: ListLike
    credits: ListLike
    in_hand: ListLike
    has_acted: ListLike
    early_bets: ListLike
    late_bets: ListLike
    drew: ListLike
    powers: ListLike  # a bit is cleared when its power is spent
    compromises: ListLike  # this and the next two are by viewer, and then by seat
    standings: ListLike
    certainty: ListLike
    actions: ListLike
    actions_by_hand: ListLike  # the parts of `actions`, for this hand and those remembered
    holdings: ListLike
    artless: ListLike  # plays no power or Edict, and asks for no refund


class Hand(NamedTuple):
    table: Table
    hands_left: int
    low_ball: bool
    first: int  # the seat left of the dealer


def new_table(seats: int, ante: float, compromise_odds: float) -> Table:
    return Table(
        ante,
        compromise_odds,
        np.zeros(1),
        np.full(seats, 100.0),
        np.zeros(seats),
        np.zeros(seats),
        np.zeros(seats, np.bool_),
        np.zeros(seats, np.bool_),
        np.zeros(seats, np.int64),
        np.zeros(seats, np.int64),
        np.zeros(seats, np.int64),
        np.zeros(seats, np.int64),
        np.zeros((seats, seats)),
        np.zeros((seats, seats)),
        np.zeros((seats, seats)),
        np.zeros((seats, 5), np.int64),
        np.zeros((HANDS_REMEMBERED + 1, seats, 5), np.int64),
        np.zeros((seats, 5)),
        np.zeros(seats, np.bool_),
    )


def holding_of(table: Table, seat: int) -> Holding:
    row = table.holdings[seat]
    return Holding(int(row[COMPROMISES]), row[STANDING], int(row[SIZE]), int(row[SPARE]), int(row[EDICTS]))


def chip_worth(table: Table, seat: int, has_drawn: bool) -> float:
    return 4.0 if table.powers[seat] & MACRON and not has_drawn else 1.0


def owed(table: Table, seat: int) -> float:
    """The credit that the seat lacks to call."""
    top = 0.0
    for other in range(len(table.chips)):
        if table.in_hand[other]:
            top = max(top, table.credits[other])
    lacks: float = top - table.credits[seat]
    return lacks if lacks > 0.01 else 0.0


def known_by(hand: Hand, me: int, has_drawn: bool) -> Knowledge:
    table = hand.table
    return Knowledge(
        me,
        holding_of(table, me),
        min(table.chips[me], owed(table, me) / chip_worth(table, me, has_drawn)),
        has_drawn,
        hand.low_ball,
        hand.hands_left,
        table.ante,
        table.compromise_odds,
        table.dead_money[0],
        table.chips,
        table.stakes,
        table.credits,
        table.in_hand,
        table.has_acted,
        table.early_bets,
        table.late_bets,
        table.drew,
        table.powers,
        table.compromises[me],
        table.standings[me],
        table.certainty[me],
        table.actions,
    )
