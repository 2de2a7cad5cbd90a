"""The rules of Cockroach Poker over arrays, for speed. Only the deck with jokers is missing."""

import sys
from math import log
from typing import Any, NamedTuple

import numpy as np

from facedown.bots import MEMORY, evidence
from facedown.bots.cockroach import features, knowledge
from facedown.bots.cockroach.features import Knowledge, danger_of, harm_of, running_out_of
from facedown.bots.cockroach.knowledge import is_surely_a_lie, targets
from facedown.bots.cockroach.trained import STRATEGY_FILE, TRUTH
from facedown.bots.evidence import habit
from training.cockroach import styles
from training.cockroach.styles import ACCEPT, PEEK, REJECT
from training.game import Schedule, Tables, TrainedGame
from training.journal import FIXED, SIMPLE, Journal, begin_round, decide, put_row
from training.luck import Luck, below
from training.networks import Array, ListLike

SHAPES = {
    "target": (20, 12, 8, 1),
    "card": (20, 12, 8, 1),
    "honesty": (20, 16, 8, 2),
    "lie": (14, 12, 8, 1),
    "answer": (31, 32, 16, 3),
}
HABIT_INPUTS = {
    "target": [9, 10, 11],
    "card": [9, 10, 11],
    "honesty": [9, 10, 11],
    "lie": [5],
    "answer": [9, 10, 11, 28, 29, 30],
}
TARGET, CARD, HONESTY, LIE, ANSWER = range(5)
TRUTHS, LIES, ACCEPTS, REJECTS = range(4)


class Table(NamedTuple):
    """The fields that `Knowledge` has too mean the same there."""

    losing_count: int
    boxed: bool  # the taker leads, and an empty hand loses
    hands: ListLike
    face_up: ListLike
    in_play: ListLike
    harm: ListLike
    danger: ListLike
    running_out: ListLike
    has_seen: ListLike
    senders: ListLike
    claims: ListLike
    honesty: ListLike
    trust: ListLike
    lately_honest: ListLike
    counts: ListLike  # by seat, of TRUTHS, LIES, ACCEPTS and REJECTS


def play(tables: Tables, journal: Journal, deals: Array, luck: Luck) -> None:
    for game in range(len(tables.seats)):
        seats = tables.seats[game]
        table = deal(seats, tables.varied[game], luck)
        loser = play_game(table, tables.players[game], tables.styles[game], journal, game, luck)
        for seat in range(seats):
            tables.results[game, seat] = 1 / seats if loser < 0 else 1.0 * (seat == loser)


def deal(seats: int, varied: bool, luck: Luck) -> Table:
    boxed = varied and luck.random() < 0.4
    ranks = 8 if boxed else 13
    hands, in_play = np.zeros((seats, ranks), np.int64), np.full(ranks, 8)
    deck = [card // 8 for card in range(8 * ranks)]
    for dealt in range(8 * ranks):
        hands[dealt % seats, deck.pop(below(luck, len(deck)))] += 1
    return Table(
        2 + below(luck, 4) if varied and not boxed else 4,
        boxed,
        hands,
        np.zeros((seats, ranks), np.int64),
        in_play,
        np.zeros((seats, ranks)),
        np.zeros(seats),
        np.zeros(seats),
        np.zeros(seats, np.bool_),
        np.zeros(seats, np.int64),
        np.zeros(seats, np.int64),
        np.zeros(seats),
        np.zeros(seats),
        np.zeros(seats),
        np.zeros((seats, 4), np.int64),
    )


def play_game(table: Table, players: Array, style: Any, journal: Journal, game: int, luck: Luck) -> int:
    """Returns the loser, or -1 if there is none."""
    seats, leader, happenings = len(table.hands), 0, 0
    remembered = [(0, 0, 0) for _ in range(0)]  # when, who, and which count; typed thus for Numba
    while table.in_play.any():
        while not table.hands[leader].any():
            if table.boxed:
                return leader
            leader = (leader + 1) % seats
        while len(remembered) and remembered[0][0] < happenings - MEMORY:
            _, seat, count = remembered.pop(0)
            table.counts[seat, count] -= 1
        _take_stock(table)
        _describe(table, leader, players, begin_round(journal, game))

        sender, card, links, answer = leader, -1, 0, PEEK
        while answer == PEEK:
            table.has_seen[sender] = links > 0
            known = _known(table, sender, links)
            if players[sender] == SIMPLE:
                target, card, claim = styles.send(style[sender], known, card, luck)
            else:
                target, card, claim = _send(known, card, players[sender], journal, luck)
            if not links:
                table.hands[sender, card] -= 1
                table.running_out[sender] = running_out_of(table.hands[sender].sum(), table.boxed)
            table.has_seen[sender], table.senders[links], table.claims[links] = True, sender, claim
            links += 1
            known, may_peek = _known(table, target, links), links + 1 < seats
            if players[target] == SIMPLE:
                answer = styles.answer(style[target], known, may_peek, luck)
            else:
                answer = _answer(known, may_peek, players[target], journal, luck)
            if answer == PEEK:
                sender = target

        taker = sender if (answer == ACCEPT) == (claim == card) else target
        table.face_up[taker, card] += 1
        table.in_play[card] -= 1
        if table.face_up[taker, card] == table.losing_count:
            return taker
        for link in range(links + 1):
            if link < links:
                seat, is_true = table.senders[link], table.claims[link] == card
                table.lately_honest[seat] = table.lately_honest[seat] / 2 + is_true - 0.5
                count = TRUTHS if is_true else LIES
            else:
                seat, count = target, ACCEPTS if answer == ACCEPT else REJECTS
            table.counts[seat, count] += 1
            remembered.append((happenings, seat, count))
        happenings += 3 * links + 1
        leader = taker if table.boxed else (leader + 1) % seats
    return -1


def _take_stock(table: Table) -> None:
    for seat in range(len(table.hands)):
        for rank in range(len(table.in_play)):
            short = table.losing_count - table.face_up[seat, rank]
            table.harm[seat, rank] = harm_of(short, table.in_play[rank])
        table.danger[seat] = danger_of(table.harm[seat], table.in_play)
        table.running_out[seat] = running_out_of(table.hands[seat].sum(), table.boxed)
        table.honesty[seat] = habit(table.counts[seat, TRUTHS], table.counts[seat, LIES], 0.5)
        table.trust[seat] = habit(table.counts[seat, ACCEPTS], table.counts[seat, REJECTS], 0.5)
        table.has_seen[seat] = False


def _known(table: Table, me: int, links: int) -> Knowledge:
    return Knowledge(
        me,
        table.hands[me],
        table.in_play,
        table.harm,
        table.danger,
        table.running_out,
        table.has_seen,
        table.senders[:links],
        table.claims[:links],
        table.honesty,
        table.trust,
        table.lately_honest,
    )


def _describe(table: Table, leader: int, players: Array, position: Array) -> None:
    """For the critic."""
    seats = len(table.hands)
    for seat in range(seats):
        row = position[seat]
        row[:] = 0
        for rank in range(len(table.in_play)):
            short, held = table.losing_count - table.face_up[seat, rank], table.hands[seat, rank]
            against = table.in_play[rank] - held
            if short <= min(3, against):
                row[short - 1] += 1 / short**2
                row[short + 2] += against / 5 / short**2
            row[6 + min(short, 4) - 1] += held / 10
        row[10], row[11] = log(0.3 + table.danger[seat]), log(0.3 + table.danger.max())
        row[12], row[13] = seat == leader, (seat - leader) % seats / seats
        row[14], row[15] = table.running_out[seat], players[seat] == SIMPLE
        row[16], row[17] = 3 * table.honesty[seat], 3 * table.trust[seat]
        row[18] = players[seat] == FIXED


def _send(known: Knowledge, card: int, player: int, journal: Journal, luck: Luck) -> tuple[int, int, int]:
    """As the bot does it."""
    seats = targets(known)
    for place, seat in enumerate(seats):
        put_row(journal, place, features.target_features(known, seat, card))
    target = seats[decide(journal, player, known.me, TARGET, len(seats), 1, luck)]
    if card < 0:
        held = [rank for rank in range(len(known.hand)) if known.hand[rank]]
        for place, rank in enumerate(held):
            put_row(journal, place, features.card_features(known, target, rank))
        card = held[decide(journal, player, known.me, CARD, len(held), 1, luck)]
    ranks = [rank for rank in range(len(known.hand)) if known.in_play[rank] and rank != card]
    put_row(journal, 0, features.card_features(known, target, card))
    if decide(journal, player, known.me, HONESTY, 1, 0b11, luck) == TRUTH or not len(ranks):
        return target, card, card
    for place, rank in enumerate(ranks):
        put_row(journal, place, features.lie_features(known, target, card, rank))
    return target, card, ranks[decide(journal, player, known.me, LIE, len(ranks), 1, luck)]


def _answer(known: Knowledge, may_peek: bool, player: int, journal: Journal, luck: Luck) -> int:
    if is_surely_a_lie(known):
        return REJECT
    put_row(journal, 0, features.answer_features(known, known.senders[-1], known.claims[-1]))
    return decide(journal, player, known.me, ANSWER, 1, 0b111 if may_peek else 0b011, luck)


GAME = TrainedGame(
    name="cockroach",
    play=play,
    modules=(sys.modules[__name__], styles, evidence, features, knowledge),
    sign=-1,
    least_seats=3,
    shapes=SHAPES,
    position_features=19,
    traits=styles.TRAITS,
    yardsticks={"random": styles.RANDOM},
    tricks=styles.TRICKS,
    strategy_file=STRATEGY_FILE,
    schedule=Schedule(5000, rate=(0.006, 0.0003), entropy=(0.003, 0.0002), pull=0.015),
    habit_inputs=HABIT_INPUTS,
)
