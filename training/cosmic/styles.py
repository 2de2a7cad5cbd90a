"""A family of simple ways to bet and draw, with and without memory. Powers and Edicts go as `strong`'s do."""

from typing import Any

from facedown.bots.cosmic.features import (
    MAGNET,
    RESCUES,
    SNIVELER,
    TRADER,
    Knowledge,
    aggression,
    main_rival,
    pot,
    timidity,
)
from training.game import Style
from training.luck import Luck

TRAITS = {
    # A hand's merit is the sum of these, each times what the seat has of it.
    "five": (0.0, 1.5),
    "compromises": (0.0, 0.5),
    "rescue": (0.0, 1.0),  # an Edict that saves a stake
    "own_seizure": (0.0, 2.0),  # Sniveler, Magnet or Trader
    "rival_seizure": (-2.0, 0.0),
    "rival_compromises": (-0.5, 0.0),  # beyond the usual number
    "trailing": (-1.0, 1.5),  # the more so, the fewer hands are left
    # The merit that it needs
    "bets_early_from": (0.0, 2.5),
    "bets_late_from": (0.0, 2.5),
    "raises_from": (0.0, 3.0),
    "calls_from": (0.0, 2.0),
    "price": (0.0, 1.5),  # more, to call for its whole stack
    "bluffs_early": (0.0, 1.0),
    "bluffs_late": (0.0, 1.0),
    "bluffs_raising": (0.0, 1.0),
    # Sizes, as powers of 2 times the pot
    "size_early": (-1.5, 7.0),
    "size_late": (-1.5, 7.0),
    "size_of_bluffs": (-4.0, 4.0),  # next to the others
    "hunts_below": (0.0, 1.0),  # the standing under which it draws for Compromises alone
    # Memory
    "reads_timidity": (-4.0, 8.0),  # bluffs a seat that tends to fold
    "reads_aggression": (-2.0, 4.0),  # calls a seat that tends to bet
    "contrariness": (-4.0, 8.0),  # bluffs when it has lately been quiet
    # The yardsticks alone have these.
    "artless": (0.0, 0.0),  # plays no power or Edict, and asks for no refund
    "random": (0.0, 0.0),
}

_NEVER = 9.0
_PASSIVE: Style = {"bets_early_from": _NEVER, "bets_late_from": _NEVER, "raises_from": _NEVER}
YARDSTICKS: dict[str, Style] = {
    "random": {"artless": 1, "random": 1},
    "caller": {**_PASSIVE, "artless": 1},
    "all-in": {"artless": 1, "size_early": 20, "size_late": 20},
}
TRICKS: dict[str, Style] = {
    # Bets the pot at every chance, and calls or raises only with a good hand.
    "bluffer": {
        "five": 0.8,
        "compromises": 0.3,
        "rescue": 0.4,
        "raises_from": 1.4,
        "calls_from": 0.7,
        "price": 0.4,
        "bluffs_early": 1,
        "bluffs_late": 1,
    },
    # Bets and calls only with a strong five.
    "tight": {
        "five": 1,
        "bets_early_from": 0.6,
        "bets_late_from": 0.75,
        "raises_from": 0.85,
        "calls_from": 0.5,
        "price": 0.3,
        "size_early": 1,
        "size_late": 1,
    },
    # Draws for Compromises alone, calls with two, and goes all-in with three.
    "refunder": {
        "compromises": 0.4,
        "bets_early_from": 1.1,
        "bets_late_from": 1.1,
        "raises_from": 1.1,
        "calls_from": 0.7,
        "size_early": 7,
        "size_late": 7,
        "hunts_below": 1,
    },
}


def bet(style: Any, known: Knowledge, luck: Luck) -> float:
    """The chips that it would add beyond calling, or -1 to fold."""
    me, rival, cost = known.me, main_rival(known), known.to_call
    if style["random"]:
        lot = luck.random()
        return -1.0 if lot < 1 / 3 else 0.0 if lot < 2 / 3 else luck.random() * known.chips[me]
    merit = _merit(style, known, rival)
    late = known.has_drawn
    size: float = 2.0 ** (style["size_late"] if late else style["size_early"]) * max(1.0, pot(known) + cost)
    if cost:
        needed, bluffs = style["raises_from"], style["bluffs_raising"]
    elif late:
        needed, bluffs = style["bets_late_from"], style["bluffs_late"]
    else:
        needed, bluffs = style["bets_early_from"], style["bluffs_early"]
    if merit >= needed:
        return size
    bluffs += style["reads_timidity"] * timidity(known, rival) - style["contrariness"] * aggression(known, me)
    if luck.random() < bluffs:
        return float(size * 2.0 ** style["size_of_bluffs"])
    needed = style["calls_from"] + style["price"] * cost / (known.chips[me] + known.stakes[me] + 0.5)
    return -1.0 if merit < needed - style["reads_aggression"] * aggression(known, rival) else 0.0


def _merit(style: Any, known: Knowledge, rival: int) -> float:
    held, seizures = known.holding, SNIVELER | TRADER | (0 if known.has_drawn else MAGNET)
    mine, best = known.chips[known.me] + known.stakes[known.me], 0.0
    for seat in range(len(known.chips)):
        if seat != known.me:
            best = max(best, known.chips[seat] + known.stakes[seat])
    return float(
        style["five"] * held.standing
        + style["compromises"] * held.compromises
        + style["rescue"] * (held.edicts & RESCUES > 0)
        + style["own_seizure"] * (known.powers[known.me] & seizures > 0)
        + style["rival_seizure"] * (known.powers[rival] & seizures > 0)
        + style["rival_compromises"] * (known.compromises[rival] - 2)
        + style["trailing"] * (1 if mine <= best else -1) / (1 + known.hands_left)
    )


def hunts(style: Any, known: Knowledge) -> bool:
    return bool(known.holding.standing < style["hunts_below"] or style["random"])
