"""A quick model of a game of Cosmic Poker: its betting, its draw, and the plays in `plays.py`."""

import sys
from functools import partial
from math import log, tanh
from typing import Any

from facedown.bots.cosmic import evidence, features, payouts
from facedown.bots.cosmic.features import (
    BETS,
    CALLS,
    CHECKS,
    FOLD,
    FOLDS,
    HINTED,
    MACRON,
    OVERBETS,
    SEEN_BEFORE_DRAW,
    STAY,
    UNKNOWN,
    Knowledge,
)
from facedown.bots.cosmic.trained import HUNT, RARE, SPREAD, STRATEGY_FILE
from facedown.engine.cosmic.powers import POWERS
from training.cosmic import plays, styles
from training.cosmic import table as seating
from training.cosmic.deals import COMPROMISE_ODDS, DEALT, DRAWN, DREW, HUNTED, deals
from training.cosmic.table import (
    CLONE,
    COMPROMISES,
    CONNOISSEUR,
    LOW_BALL,
    SIZE,
    SYMBIOTE,
    Hand,
    Table,
    chip_worth,
    known_by,
    new_table,
    owed,
)
from training.game import Schedule, Tables, TrainedGame
from training.journal import MOST_SEATS, SIMPLE, Journal, begin_round, decide
from training.luck import Luck, below
from training.networks import Array
from training.plain import PlainNetworks

SHAPES = {"bet": (64, 32, 24, 6), "draw": (64, 16, 8, 2)}
BET, DRAW = range(2)
POWER_COUNT, MODELLED = len(POWERS), 11  # the first of them are the bits of `Table.powers`


def play(tables: Tables, journal: Journal, deals: Array, luck: Luck) -> None:
    for game in range(len(tables.seats)):
        seats, varied = tables.seats[game], tables.varied[game]
        deck = varied * below(luck, len(deals))
        table = new_table(seats, 1.0 + varied * below(luck, 3) ** 2, COMPROMISE_ODDS[deck])
        hands = 2 + below(luck, 23) if varied else 12
        powers = _deal_powers(table, varied, tables.players[game], tables.styles[game], luck)
        for number in range(hands):
            if (table.chips > 0).sum() > 1:
                hand = _begin_hand(table, powers, number, hands, luck)
                _describe(hand, tables.players[game], begin_round(journal, game))
                _play_hand(hand, deals[deck], tables.players[game], tables.styles[game], journal, luck)
                if number + 1 == hands or (table.chips > 0).sum() < 2:
                    _share_leftovers(table)
        winners = [table.chips[seat] > table.chips.max() - 0.01 for seat in range(seats)]
        for seat in range(seats):
            tables.results[game, seat] = winners[seat] / sum(winners)


def _deal_powers(table: Table, varied: bool, players: Array, style: Any, luck: Luck) -> list[int]:
    left = list(range(POWER_COUNT * (3 if varied else 1)))  # other presets have fewer of these powers
    powers = [1 << min(MODELLED, left.pop(below(luck, len(left)))) for _ in range(len(table.chips))]
    for seat, power in enumerate(powers):
        table.chips[seat] *= 2 if power == SYMBIOTE else 1
        table.artless[seat] = players[seat] == SIMPLE and style[seat]["artless"] > 0
    return powers


def _begin_hand(table: Table, powers: list[int], number: int, hands: int, luck: Luck) -> Hand:
    low_ball = luck.random() < 0.04  # by Loser
    oldest = table.actions_by_hand[(hands - number - 1) % len(table.actions_by_hand)]
    for seat in range(len(powers)):
        table.in_hand[seat] = table.chips[seat] > 0
        table.powers[seat] = powers[seat]
        table.credits[seat] = table.early_bets[seat] = table.late_bets[seat] = table.drew[seat] = 0
        low_ball |= powers[seat] == LOW_BALL and table.in_hand[seat]
        for action in range(oldest.shape[1]):
            table.actions[seat, action] -= oldest[seat, action]
            oldest[seat, action] = 0
    return Hand(table, hands - number - 1, low_ball, number % len(powers))


def _describe(hand: Hand, players: Array, position: Array) -> None:
    """For the critic."""
    table, soon = hand.table, 1 / (1 + hand.hands_left) ** 0.5
    for seat in range(len(table.chips)):
        row, chips = position[seat], table.chips[seat]
        best = max([table.chips[other] for other in range(len(table.chips)) if other != seat])
        row[0], row[1] = log((chips + 0.5) / 100) / 2, 4 * chips / table.chips.sum()
        row[2], row[3], row[4] = soon, row[0] * soon, row[1] * soon
        row[5] = tanh((chips - best) / (4 * table.ante * (1 + hand.hands_left)))
        row[6], row[7], row[8] = chips == 0, table.artless[seat], players[seat] == SIMPLE
        for bit in range(MODELLED):
            row[9 + bit] = table.powers[seat] >> bit & 1


def _play_hand(hand: Hand, deals: Array, players: Array, style: Any, journal: Journal, luck: Luck) -> None:
    table = hand.table
    stages = _deal(hand, deals[int(hand.low_ball)], luck)
    _betting_round(hand, False, players, style, journal, luck)
    plays.interval(hand)
    if table.in_hand.sum() > 1:
        _draw(hand, stages, players, style, journal, luck)
        _betting_round(hand, True, players, style, journal, luck)
    if table.in_hand.sum() > 1:
        plays.last_call(hand, luck)
        plays.showdown(table, luck)
    else:
        plays.take_pot(table, table.in_hand.argmax())
    for seat in range(len(table.chips)):
        if table.chips[seat] < 0.5:  # less than a real chip
            table.dead_money[0] += table.chips[seat]
            table.chips[seat] = 0


def _deal(hand: Hand, deals: Array, luck: Luck) -> list[Array]:
    """Takes the antes too. Returns each seat's hand at its three stages."""
    table, deal, shift = hand.table, deals[below(luck, len(deals))], below(luck, MOST_SEATS)
    dealt = []
    for seat in range(len(table.chips)):
        stages = deal[MOST_SEATS if table.powers[seat] == CONNOISSEUR else (seat + shift) % MOST_SEATS]
        carries = table.powers[seat] == CLONE and not table.artless[seat]
        carries = carries and luck.random() < 3 * table.compromise_odds
        while carries and stages[DEALT, COMPROMISES] < 3:
            stages = deals[below(luck, len(deals)), 0]
        dealt.append(stages)
        _hold(table, seat, stages[DEALT])
        table.compromises[:, seat] = 3.5 if carries else table.compromise_odds * stages[DEALT, SIZE]
        table.certainty[:, seat] = HINTED if carries else UNKNOWN
        table.standings[:, seat] = 0.5
        _pay(table, seat, table.ante, False)
    return dealt


def _hold(table: Table, seat: int, stage: Array) -> None:
    for column in range(DREW):
        table.holdings[seat, column] = stage[column]


def _draw(hand: Hand, stages: list[Array], players: Array, style: Any, journal: Journal, luck: Luck) -> None:
    table, seats = hand.table, len(stages)
    for turn in range(seats):
        seat = (hand.first + turn) % seats
        if table.in_hand[seat]:
            known = known_by(hand, seat, False)
            if players[seat] == SIMPLE:
                hunts = styles.hunts(style[seat], known)
            else:
                hunts = (
                    decide(journal, players[seat], seat, DRAW, features.features(known), 0b11, luck) == HUNT
                )
            stage = stages[seat][HUNTED if hunts else DRAWN]
            _hold(table, seat, stage)
            table.drew[seat] = int(stage[DREW])
            for viewer in range(seats):
                table.compromises[viewer, seat] += table.compromise_odds * stage[DREW]
                table.certainty[viewer, seat] = min(table.certainty[viewer, seat], SEEN_BEFORE_DRAW)


def _betting_round(hand: Hand, late: bool, players: Array, style: Any, journal: Journal, luck: Luck) -> None:
    table, seat, quiet, step = hand.table, hand.first, 0, 2.0
    seats = len(table.chips)
    can_bet = table.chips > 0
    table.has_acted[:] = False
    while quiet < seats and table.in_hand.sum() > 1:
        others = 0
        for other in range(seats):
            others += other != seat and can_bet[other] and table.in_hand[other]
        lacks = owed(table, seat)
        if can_bet[seat] and table.in_hand[seat] and (lacks or (others and not table.has_acted[seat])):
            quiet = 0
            if late:
                plays.before_betting(hand, seat)
            known = known_by(hand, seat, late)
            is_macron = table.powers[seat] & MACRON and not late
            may_raise = others > 0 and table.chips[seat] > known.to_call and not (is_macron and lacks)
            more = _choose(known, may_raise, players[seat], style, journal, luck)
            if more < 0 and lacks:
                if plays.instead_of_folding(hand, seat, late, luck):
                    continue
                table.in_hand[seat] = False
                _count(hand, seat, FOLDS)
            elif more > 0 and may_raise:
                step = max(step, more * chip_worth(table, seat, late))
                pot = features.pot(known)
                (table.late_bets if late else table.early_bets)[seat] += 1
                _count(hand, seat, BETS)
                if _pay(table, seat, lacks + step, late) > 2 * pot:
                    _count(hand, seat, OVERBETS)
            else:
                _pay(table, seat, lacks, late)
                _count(hand, seat, CALLS if lacks else CHECKS)
            table.has_acted[seat], can_bet[seat] = True, table.chips[seat] > 0
        seat, quiet = (seat + 1) % seats, quiet + 1
    _return_unmatched(table, late)


def _choose(
    known: Knowledge, may_raise: bool, player: int, style: Any, journal: Journal, luck: Luck
) -> float:
    """As a bot's `Policy.bet`."""
    if player == SIMPLE:
        return styles.bet(style[known.me], known, luck)
    allowed = features.allowed_outputs(known, True, may_raise)
    output = decide(journal, player, known.me, BET, features.features(known), allowed, luck)
    if output in (FOLD, STAY):
        return output - 1.0
    return features.bet_size(known, output, 1 + SPREAD * (2 * luck.random() - 1))


def _pay(table: Table, seat: int, credit: float, has_drawn: bool) -> float:
    """Buys as much of the credit as the seat can, and returns that."""
    worth = chip_worth(table, seat, has_drawn)
    chips: float = credit / worth if credit / worth < table.chips[seat] - 0.5 else table.chips[seat]
    table.chips[seat] -= chips
    table.stakes[seat] += chips
    table.credits[seat] += min(credit, chips * worth)
    return chips * worth


def _count(hand: Hand, seat: int, action: int) -> None:
    table = hand.table
    table.actions[seat, action] += 1
    table.actions_by_hand[hand.hands_left % len(table.actions_by_hand), seat, action] += 1


def _return_unmatched(table: Table, has_drawn: bool) -> None:
    top = table.credits.argmax()
    matched = max([table.credits[seat] for seat in range(len(table.chips)) if seat != top])
    if table.in_hand[top]:
        chips = min(table.stakes[top], (table.credits[top] - matched) / chip_worth(table, top, has_drawn))
        table.credits[top] = matched
        table.stakes[top] -= chips
        table.chips[top] += chips


def _share_leftovers(table: Table) -> None:
    if table.dead_money[0] >= 1:
        for seat in range(len(table.chips)):
            table.chips[seat] += table.dead_money[0] * table.in_hand[seat] / table.in_hand.sum()
        table.dead_money[0] = 0


GAME = TrainedGame(
    name="cosmic",
    play=play,
    modules=(sys.modules[__name__], plays, styles, seating, evidence, features, payouts),
    deals=deals,
    rare=RARE,
    sign=1,
    least_seats=2,
    networks=partial(PlainNetworks, SHAPES),
    position_features=9 + MODELLED,
    traits=styles.TRAITS,
    yardsticks=styles.YARDSTICKS,
    tricks=styles.TRICKS,
    strategy_file=STRATEGY_FILE,
    schedule=Schedule(3000, rate=(0.008, 0.0005), mixing=(0.008, 0.0008)),
    learner_schedule=Schedule(4000, rate=(0.008, 0.001), mixing=(0.004, 0.0006)),
)
