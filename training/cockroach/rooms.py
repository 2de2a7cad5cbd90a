"""Tables that go on from one step of self-play to the next.

A rival can steer a game to positions that the strategy seldom meets by itself. So some games have the planner
in one seat, and some have whims: rounds that end as each seat's own taste for cards would have it.
"""

from typing import NamedTuple

import numpy as np

from facedown.bots.cockroach.features import NOBODY
from training.cockroach.table import Table, deal_hands, finish, table_of
from training.luck import Luck, below
from training.networks import Array

TABLES = 16
WHIMS = 0.3  # in a game that has them, the share of rounds that end by one


class Company(NamedTuple):
    """Shares of games."""

    with_planner: float
    with_whims: float
    varied: float  # in their options and number of seats


MIXED, PLANNER_MOSTLY, PLANNER_ALWAYS = (
    Company(0.5, 0.4, 0.085),
    Company(0.7, 0.25, 0.03),
    Company(1.0, 0.0, 0.0),
)


class Room(NamedTuple):
    """Its tables have the same options and number of seats. The arrays are by table."""

    losing_count: int
    boxed: bool
    company: Company
    hands: Array
    face_up: Array
    leaders: Array
    planners: Array  # the planner's seat, or NOBODY
    tastes: Array  # by seat, and its copies of a rank: the weight with which a whim gives it one more


def new_room(seats: int, losing_count: int, boxed: bool, company: Company, luck: Luck) -> Room:
    hands = np.zeros((TABLES, *deal_hands(seats, boxed, luck).shape), np.int64)
    leaders, planners = np.zeros((2, TABLES), np.int64)
    tastes = np.zeros((TABLES, seats, losing_count))
    room = Room(losing_count, boxed, company, hands, hands.copy(), leaders, planners, tastes)
    for place in range(TABLES):
        _deal(room, place, luck)
    return room


def tables_of(room: Room) -> list[Table]:
    tables = []
    for place in range(len(room.leaders)):
        tables.append(table_of(room.losing_count, room.boxed, room.hands[place], room.face_up[place]))
        tables[place].path[0] = room.leaders[place]
    return tables


def end_round(room: Room, place: int, table: Table, taker: int, card: int, luck: Luck) -> None:
    """A whim may put another card and taker in their place. After a game's last round, deals again."""
    seats, ranks = table.hands.shape
    if luck.random() < WHIMS:
        weights = np.zeros((seats, ranks))
        for seat in range(seats):
            for rank in range(ranks):
                if table.hands[table.path[0], rank]:
                    weights[seat, rank] = room.tastes[place, seat, table.face_up[seat, rank]]
        if weights.any():
            taker, card = divmod(draw(weights.ravel(), luck), ranks)
    room.leaders[place] = finish(table, taker, card, np.zeros(seats))
    if room.leaders[place] < 0:
        _deal(room, place, luck)


def draw(weights: Array, luck: Luck) -> int:
    lot, drawn = luck.random() * weights.sum(), 0
    for option, weight in enumerate(weights):
        if lot >= 0 and weight > 0:
            lot, drawn = lot - weight, option
    return drawn


def _deal(room: Room, place: int, luck: Luck) -> None:
    seats = room.hands.shape[1]
    room.hands[place] = deal_hands(seats, room.boxed, luck)
    room.face_up[place], room.leaders[place], room.tastes[place] = 0, 0, 0
    room.planners[place] = below(luck, seats) if luck.random() < room.company.with_planner else NOBODY
    if luck.random() < room.company.with_whims:
        for seat in range(seats):
            appetite, hoarding = luck.random() ** 2, 7 * luck.random() - 2
            for count in range(room.losing_count - 1):  # no whim ends a game by a pile
                room.tastes[place, seat, count] = appetite * (1.0 + count) ** hoarding
