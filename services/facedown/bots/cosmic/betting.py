"""Betting by expected chips, with a bluff now and then."""

from facedown.bots.cosmic.outlook import Outlook
from facedown.engine import Move, Range

BLUFF = 0.14  # how often it bets a weak hand into one rival that nobody has shown strength against
EDGE = 0.12  # the gain for each chip that makes a bet worth its risk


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
    """How much to add to the bet, or 0."""
    random, cost, stack = outlook.situation.random, outlook.me["to_call"], outlook.me["chips"]
    pot = outlook.view["pot"] + cost
    usual = pot * random.uniform(0.6, 1.2)
    tells = [outlook.tells[rival["seat"]] for rival in outlook.rivals if not rival["all_in"]]
    looseness = max(each.looseness for each in tells)
    callers = max(1, sum(each.looseness for each in tells))
    edge = (outlook.worth(cost + 1, callers) - outlook.worth(cost, 0)) - 1 if stack > cost + 1 else 0
    # Each raise that it has made already, and that was met with another, says that the edge is smaller.
    edge -= 0.1 * outlook.tells[outlook.me["seat"]].pressure * bool(cost) + max(0, _caution(outlook)) / 2
    if edge > EDGE:
        # Seats that do not fold are charged as much as the edge allows.
        return float(max(usual, stack * min(1, 2 * edge) * min(1, max(0, 5 * (looseness - 0.5)))))
    bluffs = not cost and looseness < 0.7 and usual < stack / 4 and random.random() < BLUFF / len(tells)
    return usual if bluffs else 0


def _caution(outlook: Outlook) -> float:
    """Only first place counts: a leader guards its lead, and a seat that is running out of hands gambles."""
    mine = outlook.me["chips"] + outlook.me["stake"]
    best = max(seat["chips"] + seat["stake"] for seat in outlook.seats.values() if seat is not outlook.me)
    hands_left = outlook.view["hands"] - outlook.view["hand_number"]
    if mine > 1.3 * best:
        return 0.4
    return -0.3 if mine < best and hands_left < 2 else 0.1
