"""Hands from real decks, summed up as the bot sums them up, so that the model needs no cards."""

from collections import Counter
from functools import cache
from random import Random

import numpy as np

from facedown.bots.cosmic.features import Holding
from facedown.bots.cosmic.hands import discards, holding, hunting_discards
from facedown.bots.cosmic.knowledge import compromise_odds
from facedown.engine.cosmic.cards import COMPROMISE, DEAL, DECK, Cards, in_order, is_edict, without
from training.journal import MOST_SEATS
from training.networks import Array

DEALS = 2000  # from each deck for playing high, and as many for playing low
NO_EDICTS = {card: copies for card, copies in DECK.items() if not is_edict(card)}
DECKS = (DECK, NO_EDICTS, {**DECK, COMPROMISE: 8}, {**DECK, COMPROMISE: 0})
COMPROMISE_ODDS = tuple(map(compromise_odds, DECKS))

# The stages of a hand: as it is dealt, after its usual draw, or after drawing for Compromises.
DEALT, DRAWN, HUNTED = range(3)
DREW = len(Holding._fields)  # the column after the Holding's: how many cards it drew


@cache
def deals(count: int = DEALS) -> Array:
    """By deck, low-ball, deal, seat and stage. An extra seat, the last, is Connoisseur's."""
    return np.array([_deals_from(list(Counter(deck).elements()), count) for deck in DECKS])


def _deals_from(deck: list[str], count: int) -> Array:
    random = Random(0)

    def stages(cards: Cards, rest: list[str], rate: int, low_ball: bool) -> list[tuple[float, ...]]:
        rows: list[tuple[float, ...]] = [(*holding(cards, low_ball), 0)]
        for thrown in (discards(cards, low_ball), hunting_discards(cards)):
            drawn = random.sample(rest, rate * len(thrown))
            rows.append((*holding(in_order([*without(cards, thrown), *drawn]), low_ball), len(drawn)))
        return rows

    def deal(low_ball: bool) -> list[list[tuple[float, ...]]]:
        random.shuffle(deck)
        hands = [in_order(deck[DEAL * seat : DEAL * (seat + 1)]) for seat in range(MOST_SEATS)]
        seats = [stages(cards, deck[DEAL * MOST_SEATS :], 1, low_ball) for cards in hands]
        return [*seats, stages(in_order(deck[-2 * DEAL :]), deck[: -2 * DEAL], 2, low_ball)]

    return np.array([[deal(low_ball) for _ in range(count)] for low_ball in (False, True)])
