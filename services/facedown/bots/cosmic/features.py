"""The numbers by which the strong bot's networks bet and draw.

Training compiles these very functions with Numba, so they keep to numbers, lists and loops. After any change
here, train again.
"""

from collections.abc import Sequence
from math import log, tanh
from typing import NamedTuple

from facedown.bots.cosmic.evidence import habit

# Bits for the Edicts and the unspent powers that bear on betting. ROBBERY is Finder or Plague.
MOBIUS_TUBES, EMOTION_CONTROL, REBIRTH, WARP_BREAK, STELLAR_GAS, COSMIC_ZAP, SANITY, ROBBERY = (
    1 << bit for bit in range(8)
)
SNIVELER, MAGNET, TRADER, MACRON = (1 << bit for bit in range(4))
RESCUES = MOBIUS_TUBES | EMOTION_CONTROL | REBIRTH  # each can save a stake after the last bet

# What a seat has lately done on its turns to bet. An overbet is a bet that is over twice the pot.
BETS, OVERBETS, CHECKS, CALLS, FOLDS = range(5)
HANDS_REMEMBERED = 3  # besides this one: about as many as a bot is told of

# The outputs of the network "bet": fold, check or call, and then a bet of each size, in pots.
FOLD, STAY = 0, 1
SIZES = (0.7, 2.5, 8.0, 1e9)
AT_SNIVELERS_MERCY = 0.1  # the most of its stack that one move puts into a pot that Sniveler can seize

# How well a seat's cards are known: not at all, in part, as they were before it drew, or as they are.
UNKNOWN, HINTED, SEEN_BEFORE_DRAW, SEEN = 0.0, 0.4, 0.6, 1.0


class Holding(NamedTuple):
    """A seat's own cards."""

    compromises: int
    standing: float  # the share of drawn hands that its best five beats
    size: int
    spare: int  # the cards that it can discard and keep what it has made
    edicts: int


class Knowledge(NamedTuple):
    """What one seat knows. Seats are numbered from 0, and every sequence is by seat."""

    me: int
    holding: Holding
    to_call: float
    has_drawn: bool  # whether the table's draw is over
    low_ball: bool
    hands_left: int  # after this one
    ante: float
    compromise_odds: float  # their share of the deck
    dead_money: float
    chips: Sequence[float]
    stakes: Sequence[float]
    credits: Sequence[float]
    in_hand: Sequence[bool]
    has_acted: Sequence[bool]  # in this round of betting
    early_bets: Sequence[int]  # its bets and raises before the draw
    late_bets: Sequence[int]
    drew: Sequence[int]
    powers: Sequence[int]
    # What is known of each seat's cards. For `me`, it is what the whole table knows.
    compromises: Sequence[float]  # expected
    standings: Sequence[float]
    certainty: Sequence[float]
    actions: Sequence[Sequence[int]]  # counts of BETS, OVERBETS, CHECKS, CALLS and FOLDS


def pot(known: Knowledge) -> float:
    return known.dead_money + sum(known.stakes)


def menace(known: Knowledge, seat: int) -> float:
    """Orders the seats by how much they are in the way: by what they have paid, bet and shown."""
    signs = known.early_bets[seat] + 2 * known.late_bets[seat] + known.compromises[seat] / 2
    return known.credits[seat] + signs / 20 + tanh(known.chips[seat] / 200) / 100


def main_rival(known: Knowledge) -> int:
    rival, most = known.me, -1.0
    for seat in range(len(known.chips)):
        if seat != known.me and known.in_hand[seat] and menace(known, seat) > most:
            rival, most = seat, menace(known, seat)
    return rival


def is_poor(holding: Holding, compromise_odds: float) -> bool:
    """Whether the hand of a seat that has stayed to the end is likely to be worth more."""
    worth = holding.compromises + holding.standing**2 + 0.7 * (holding.edicts & RESCUES > 0)
    return worth < 0.4 + 12 * compromise_odds


def aggression(known: Knowledge, seat: int) -> float:
    did = known.actions[seat]
    return habit(did[BETS], did[CHECKS] + did[CALLS] + did[FOLDS], 0.35)


def timidity(known: Knowledge, seat: int) -> float:
    did = known.actions[seat]
    return habit(did[FOLDS], did[CALLS], 0.6)


def recklessness(known: Knowledge, seat: int) -> float:
    did = known.actions[seat]
    return habit(did[OVERBETS], did[BETS] - did[OVERBETS] + did[CHECKS] + did[CALLS] + did[FOLDS], 0.15)


def bet_size(known: Knowledge, output: int, scale: float) -> float:
    """What this output of the network adds to the bet, beyond calling."""
    size = scale * SIZES[output - 2] * max(1.0, pot(known) + known.to_call)
    return min(size, known.chips[known.me] - known.to_call)


def allowed_outputs(known: Knowledge, may_fold: bool, may_raise: bool) -> int:
    """As bits. A size that is most of the stack gives way to the last, which is all of it.

    While Sniveler can seize the pot, a dear call or bet is left out. A seat that cannot fold may call.
    """
    chips, cost = known.chips[known.me], known.to_call
    most = AT_SNIVELERS_MERCY * chips if _may_be_seized(known) else chips + 1
    allowed = 1 << FOLD if may_fold and cost else 0
    if cost <= most or not allowed:
        allowed |= 1 << STAY
    for output in range(2, 2 + len(SIZES) * may_raise):
        size = bet_size(known, output, 1.0)
        if cost + size <= most and (output == 1 + len(SIZES) or size < 0.7 * (chips - cost)):
            allowed |= 1 << output
    return allowed


def _may_be_seized(known: Knowledge) -> bool:
    """Whether a rival has yet to use Sniveler, and this seat cannot zap it."""
    for seat in range(len(known.chips)):
        if seat != known.me and known.in_hand[seat] and known.powers[seat] & SNIVELER:
            return not known.holding.edicts & COSMIC_ZAP
    return False


def features(known: Knowledge) -> list[float]:
    rival = main_rival(known)
    return _cards(known) + _price(known, rival) + _race(known, rival) + _rivals(known, rival)


def _cards(known: Knowledge) -> list[float]:
    held = known.holding
    return [
        1.0 * (held.compromises >= 1),
        1.0 * (held.compromises >= 2),
        1.0 * (held.compromises >= 3),
        1.0 * (held.compromises >= 4),
        1.0 * (held.compromises >= 5),
        2 * held.standing - 1,
        2 * held.standing**4,
        0.0 if known.has_drawn else min(held.spare, 10) / 4,
        min(held.size, 24) / 8 - 1,
        1.0 * (held.edicts & MOBIUS_TUBES > 0),
        1.0 * (held.edicts & EMOTION_CONTROL > 0),
        1.0 * (held.edicts & REBIRTH > 0),
        1.0 * (held.edicts & WARP_BREAK > 0 and not known.has_drawn),
        1.0 * (held.edicts & STELLAR_GAS > 0),
        1.0 * (held.edicts & COSMIC_ZAP > 0),
        1.0 * (held.edicts & SANITY > 0),
        1.0 * (held.edicts & ROBBERY > 0),
        1.0 * known.low_ball,
        max(-0.5, 2 - 11 * known.compromise_odds),  # about 0 for the standard deck
    ]


def _price(known: Knowledge, rival: int) -> list[float]:
    cost, middle, stake = known.to_call, pot(known) + 0.5, known.stakes[known.me]
    worth = known.chips[known.me] + stake + 0.5
    behind = min(known.chips[known.me] - cost, known.chips[rival])
    return [
        1.0 * known.has_drawn,
        1.0 * (cost > 0),
        3 * cost / (middle + cost),
        2 * cost / worth,
        2 * stake / worth,
        2 * (stake + cost) / (middle + cost),
        2 * known.stakes[rival] / (middle + cost),
        min(5.0, log(1 + behind / (middle + cost))) / 2,
    ]


def _race(known: Knowledge, rival: int) -> list[float]:
    """Only first place counts."""
    mine, best, total = known.chips[known.me] + known.stakes[known.me], 0.0, known.dead_money + 0.5
    for seat in range(len(known.chips)):
        total += known.chips[seat] + known.stakes[seat]
        if seat != known.me:
            best = max(best, known.chips[seat] + known.stakes[seat])
    theirs = known.chips[rival] + known.stakes[rival]
    antes = 1 + 2 * known.ante * (known.hands_left + 1)
    return [
        4 * mine / total - 1,
        3 * (mine - best) / (mine + best + 1),
        2 * (mine - theirs) / (mine + theirs + 1),
        tanh((mine - best) / antes),
        tanh((known.chips[known.me] - max(best, known.chips[rival] + pot(known))) / antes),
        tanh((known.chips[known.me] + pot(known) - best) / antes),
        2 / (1 + known.hands_left),
        min(known.hands_left, 16) / 8,
    ]


def _rivals(known: Knowledge, rival: int) -> list[float]:
    me, rivals, to_act, committed, powers = known.me, 0, 0, 0, 0
    most_compromises = beaten_by = bold = timid = 0.0
    for seat in range(len(known.chips)):
        if seat != me and known.in_hand[seat]:
            rivals += 1
            to_act += not known.has_acted[seat] and known.chips[seat] > 0
            committed += known.to_call > 0 and seat != rival and known.credits[seat] >= known.credits[rival]
            powers |= known.powers[seat]
            most_compromises = max(most_compromises, known.compromises[seat])
            beaten_by = max(
                beaten_by, known.certainty[seat] * (known.standings[seat] > known.holding.standing)
            )
            bold += aggression(known, seat)
            timid += timidity(known, seat)
    return [
        min(rivals, 5) / 2,
        1.0 * (rivals == 1),
        min(to_act, 5) / 2,
        1.0 * min(committed, 3),
        1.0 * min(known.early_bets[rival], 2),
        1.0 * min(known.late_bets[rival], 2),
        1.0 * min(known.early_bets[me], 2),
        1.0 * min(known.late_bets[me], 2),
        min(known.drew[rival], 8) / 3,
        min(known.drew[me], 8) / 3,
        min(known.compromises[rival], 5.0) - 2,
        min(most_compromises, 5.0) - 2,
        known.certainty[rival],
        known.certainty[rival] * tanh(8 * (known.holding.standing - known.standings[rival])),
        beaten_by,
        known.certainty[me] * (min(known.compromises[me], 5.0) - 2),
        known.certainty[me],
        1.0 * (known.powers[me] & SNIVELER > 0),
        1.0 * (known.powers[me] & MAGNET > 0 and not known.has_drawn),
        1.0 * (known.powers[me] & TRADER > 0),
        1.0 * (known.powers[me] & MACRON > 0),
        1.0 * (powers & SNIVELER > 0),
        1.0 * (powers & MAGNET > 0 and not known.has_drawn),
        1.0 * (powers & TRADER > 0),
        tanh(6 * aggression(known, rival)),
        tanh(6 * recklessness(known, rival)),
        tanh(10 * bold),
        tanh(10 * timid),
        tanh(6 * aggression(known, me)),
    ]
