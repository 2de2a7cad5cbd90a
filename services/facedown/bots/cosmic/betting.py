"""Betting by expected chips, with a bluff now and then."""

from math import prod

from facedown.bots.cosmic.outlook import Outlook
from facedown.engine import Move, Range

BLUFF = 0.4  # how often it would bet a weak hand if it were sure that all its rivals would fold
EDGE = 0.05  # the gain for each chip that makes a bet worth its risk


def would_fold(outlook: Outlook) -> bool:
    cost = outlook.me["to_call"]
    if not cost or outlook.view["asking"] != "bet":
        return False
    risked = cost / outlook.me["chips"]
    return bool(outlook.worth(cost, 0) < cost * (1 + risked * _caution(outlook)))


def bet(outlook: Outlook) -> Move:
    prompt, cost = outlook.situation.prompt, outlook.me["to_call"]
    if prompt.offers("fold") and would_fold(outlook):
        return Move("fold")
    for choice in prompt.choices:
        if choice.verb in ("bet", "raise") and isinstance(amounts := choice.slots[0], Range):
            total = outlook.view["current_bet"] + round(_size(outlook))
            if total > outlook.view["current_bet"] and 2 * total >= amounts.least:
                return Move(choice.verb, {"amount": min(amounts.most, max(amounts.least, total))})
    return Move("call" if cost else "check")


def _size(outlook: Outlook) -> float:
    """How much to add to the bet, or 0. It goes by the pot alone, so that it says nothing of the hand."""
    random, cost, stack = outlook.situation.random, outlook.me["to_call"], outlook.me["chips"]
    size = float((outlook.view["pot"] + cost) * random.uniform(0.5, 1))
    tells = [outlook.tells[rival["seat"]] for rival in outlook.rivals if not rival["all_in"]]
    callers = sum(each.looseness for each in tells)
    edge = outlook.worth(cost + 1, max(1, callers)) - outlook.worth(cost, 0) - 1
    # Only good hands stay in against a raise, or for a large part of a stack.
    needed = EDGE + 0.3 * bool(cost) + 0.3 * min(1, size / stack) + max(0, _caution(outlook)) / 4
    if edge > needed and stack > cost + 1:
        return size
    bluffs = (
        not cost and size < stack / 4 and random.random() < BLUFF * prod(1 - each.looseness for each in tells)
    )
    return size if bluffs else 0


def _caution(outlook: Outlook) -> float:
    """Only first place counts: a leader guards its lead, and a seat that is running out of hands gambles."""
    mine = outlook.me["chips"] + outlook.me["stake"]
    best = max(seat["chips"] + seat["stake"] for seat in outlook.seats.values() if seat is not outlook.me)
    hands_left = outlook.view["hands"] - outlook.view["hand_number"]
    if mine > 1.3 * best:
        return 0.5
    return -0.3 if mine < best and hands_left < 2 else 0.2
