"""The powers and Edicts that move chips or tell of cards, played when the strong bot's tactics play them."""

import numpy as np

from facedown.bots.cosmic.features import (
    COSMIC_ZAP,
    EMOTION_CONTROL,
    HINTED,
    MAGNET,
    MOBIUS_TUBES,
    REBIRTH,
    ROBBERY,
    SANITY,
    SEEN,
    SNIVELER,
    STELLAR_GAS,
    TRADER,
    UNKNOWN,
    WARP_BREAK,
    is_poor,
    main_rival,
)
from facedown.bots.cosmic.payouts import Pots, payouts
from facedown.bots.cosmic.story import IF_NO, IF_YES, SEEKER_ASKS_FOR
from training.cosmic.table import (
    AURA,
    COMPROMISES,
    EDICTS,
    MIND,
    SEEKER,
    SIZE,
    STANDING,
    Hand,
    Table,
    holding_of,
    known_by,
)
from training.luck import Luck
from training.networks import Array, ListLike

WHINE_SUCCEEDS = 0.85  # how often nobody has the card that Sniveler asks for


def interval(hand: Hand) -> None:
    table = hand.table
    for seat in range(len(table.chips)):
        if _use(table, seat, MAGNET):
            _magnet(hand, seat)
    for seat in range(len(table.chips)):
        if table.holdings[seat, COMPROMISES] < 3 and _play(table, seat, WARP_BREAK):
            _take_back(table, seat)
        if _use(table, seat, AURA):
            for other in range(len(table.chips)):
                for viewer in range(len(table.chips) * (other != seat)):
                    _show(table, viewer, other)


def before_betting(hand: Hand, seat: int) -> None:
    """On the seat's turn after the draw."""
    table = hand.table
    if _use(table, seat, SEEKER):
        for other in range(len(table.chips)):
            is_yes = table.holdings[other, COMPROMISES] >= SEEKER_ASKS_FOR
            for viewer in range(len(table.chips) * (other != seat)):
                if table.certainty[viewer, other] < SEEN:
                    guess = table.compromises[viewer, other]
                    table.compromises[viewer, other] = IF_YES if is_yes else min(IF_NO, guess)
                    table.certainty[viewer, other] = max(HINTED, table.certainty[viewer, other])
    if _use(table, seat, MIND):
        _show(table, seat, main_rival(known_by(hand, seat, True)))


def instead_of_folding(hand: Hand, seat: int, has_drawn: bool, luck: Luck) -> bool:
    """Whether the seat made a play, after which it decides afresh."""
    table = hand.table
    if not has_drawn and _use(table, seat, MAGNET):
        _magnet(hand, seat)
    elif _use(table, seat, SNIVELER):
        _whine(table, seat, luck)
    elif _is_poor(table, seat) and _use(table, seat, TRADER):
        _trade(hand, seat)
    elif table.stakes[seat] and (
        (not has_drawn and _play(table, seat, WARP_BREAK)) or _play(table, seat, REBIRTH)
    ):
        _take_back(table, seat)
    elif table.stakes[seat] and _play(table, seat, MOBIUS_TUBES):
        _return_stakes(table)
    else:
        return False
    return True


def last_call(hand: Hand, luck: Luck) -> None:
    table = hand.table
    for _, seat in _race(table, luck):
        if _use(table, seat, SNIVELER):
            _whine(table, seat, luck)
        if _is_poor(table, seat) and _use(table, seat, TRADER):
            _trade(hand, seat)
        if table.holdings[seat, COMPROMISES] < 3 and _play(table, seat, REBIRTH):
            _take_back(table, seat)
        if _play(table, seat, ROBBERY):
            victim = main_rival(known_by(hand, seat, True))
            table.holdings[victim, COMPROMISES] = max(0, table.holdings[victim, COMPROMISES] - 1)
            table.holdings[victim, SIZE] -= 1
        if table.holdings[seat, COMPROMISES] >= 3 and _play(table, seat, SANITY):
            table.holdings[:, EDICTS] = 0


def _race(table: Table, luck: Luck) -> list[tuple[float, int]]:
    """When each seat answers a window, soonest first."""
    return sorted([(luck.random(), seat) for seat in range(len(table.chips))])


def showdown(table: Table, luck: Luck) -> None:
    """Seats change their fives while that pays, then play Edicts, and the pots are paid."""
    seats = len(table.chips)
    strengths = np.array([table.holdings[seat, STANDING] + luck.random() / 100 for seat in range(seats)])
    shown = np.array([_fewest_compromises(table, seat) for seat in range(seats)])
    paid = _revise(table, shown, strengths)
    split = False
    for seat in range(seats):
        share = _payouts(table, shown, strengths, True)[seat] if _holds(table, seat, EMOTION_CONTROL) else 0.0
        if paid[seat] < share - 0.5:
            split, paid = True, _payouts(table, shown, strengths, True)
    for seat in range(seats):
        if paid[seat] < table.stakes[seat] - 0.01 and _play(table, seat, MOBIUS_TUBES):
            _return_stakes(table)
            paid = _payouts(table, shown, strengths, True) if split else _revise(table, shown, strengths)
    for seat in range(seats):
        if not split and (shown[seat] or not paid[seat]) and _play(table, seat, STELLAR_GAS):
            for winner in range(seats):
                paid[winner] *= shown[winner] > 0
    for seat in range(seats):
        table.chips[seat] += paid[seat]
        table.dead_money[0] += table.stakes[seat] - paid[seat]
        table.stakes[seat] = 0


def take_pot(table: Table, seat: int) -> None:
    table.chips[seat] += table.dead_money[0] + table.stakes.sum()
    table.dead_money[0] = 0
    table.stakes[:] = 0


def _payouts(table: Table, shown: ListLike, strengths: ListLike, split: bool) -> list[float]:
    pots = Pots(table.dead_money[0], table.stakes, table.credits, table.in_hand)
    return payouts(pots, shown, strengths, split)


def _fewest_compromises(table: Table, seat: int) -> int:
    held = holding_of(table, seat)
    return max(0, min(held.compromises, held.compromises + 5 - held.size))


def _revise(table: Table, shown: Array, strengths: Array) -> list[float]:
    paid = _payouts(table, shown, strengths, False)
    for _ in range(3):
        changed = False
        for seat in range(len(shown)):
            was, most = shown[seat], int(table.holdings[seat, COMPROMISES])
            if table.in_hand[seat] and most and not table.artless[seat]:
                shown[seat] = _fewest_compromises(table, seat) if was == most else most
                instead = _payouts(table, shown, strengths, False)
                if instead[seat] > paid[seat] + 0.01:
                    paid, changed = instead, True
                else:
                    shown[seat] = was
        if not changed:
            break
    return paid


def _is_poor(table: Table, seat: int) -> bool:
    return is_poor(holding_of(table, seat), table.compromise_odds)


def _use(table: Table, seat: int, power: int) -> bool:
    """Spends the power, if the seat has it and can use it."""
    if not (table.powers[seat] & power and table.in_hand[seat] and table.in_hand.sum() > 1):
        return False
    table.powers[seat] &= ~power
    return not table.artless[seat]


def _holds(table: Table, seat: int, edict: int) -> bool:
    return bool(table.in_hand[seat] and not table.artless[seat] and int(table.holdings[seat, EDICTS]) & edict)


def _play(table: Table, seat: int, edict: int) -> bool:
    """Spends the Edict, if the seat holds it."""
    holds = _holds(table, seat, edict)
    table.holdings[seat, EDICTS] -= edict * holds
    return holds


def _show(table: Table, viewer: int, seat: int) -> None:
    table.compromises[viewer, seat] = table.holdings[seat, COMPROMISES]
    table.standings[viewer, seat] = table.holdings[seat, STANDING]
    table.certainty[viewer, seat] = SEEN


def _take_back(table: Table, seat: int) -> None:
    table.chips[seat] += table.stakes[seat]
    table.stakes[seat] = 0


def _return_stakes(table: Table) -> None:
    for seat in range(len(table.chips)):
        if table.in_hand[seat]:
            _take_back(table, seat)


def _magnet(hand: Hand, seat: int) -> None:
    victim = main_rival(known_by(hand, seat, False))
    hand.table.in_hand[victim] = _play(hand.table, victim, COSMIC_ZAP)


def _whine(table: Table, seat: int, luck: Luck) -> None:
    for other in range(len(table.chips)):
        if other != seat and _play(table, other, COSMIC_ZAP):
            return
    if luck.random() < WHINE_SUCCEEDS or table.artless.any():
        take_pot(table, seat)


def _trade(hand: Hand, seat: int) -> None:
    table, victim = hand.table, main_rival(known_by(hand, seat, True))
    if _is_poor(table, victim) or not _play(table, victim, COSMIC_ZAP):
        for column in range(table.holdings.shape[1]):
            ours, theirs = table.holdings[seat, column], table.holdings[victim, column]
            table.holdings[seat, column], table.holdings[victim, column] = theirs, ours
        for viewer in range(len(table.chips)):
            table.certainty[viewer, seat] = table.certainty[viewer, victim] = UNKNOWN
