"""Which five to show: the best one, or Compromises for a refund."""

from collections.abc import Collection

from facedown.bots.cosmic.outlook import Outlook, powers
from facedown.engine import Seat
from facedown.engine.cosmic.cards import COMPROMISE, Cards, in_order, without
from facedown.engine.cosmic.ranking import best, default_five


def payoff(outlook: Outlook, five: Cards, zapped: Collection[Seat] = ()) -> float:
    """About what the seat would be paid for this five, if nothing else changed but these Zaps."""
    me, seats = outlook.me["seat"], [outlook.me, *outlook.rivals]
    fives = {seat["seat"]: tuple(seat["five"]) for seat in seats} | {me: five}
    on = {seat["seat"]: [] if seat["seat"] in zapped else powers(seat) for seat in seats}
    pot: int = sum(pot["amount"] for pot in outlook.view["pots"] if me in pot["eligible"])
    yielding = [seat for seat in fives if COMPROMISE in fives[seat]]
    if outlook.view["decree"] == "emotion-control":
        return pot / len(seats)
    if any("empath" in on[seat] for seat in yielding):
        return pot / 2 / len(seats)
    if len(yielding) == 1 and "pacifist" in on[yielding[0]]:
        return pot * (yielding == [me] and not outlook.view["decree"])
    cap = outlook.me["credit"] if outlook.me["all_in"] else pot
    claims = {
        seat: min(cap, outlook.seats[seat]["stake"]) * fives[seat].count(COMPROMISE) / 2 for seat in fives
    }
    claimed: float = sum(claims.values())
    if me in yielding:
        return float(claims[me] * min(1, pot / max(1, claimed)))
    freed = any("anti-matter" in powers(outlook.seats[seat]) for seat in zapped)
    winners = best(fives, outlook.low_ball and not freed)
    return max(0, pot - claimed) / len(winners) if me in winners and not outlook.view["decree"] else 0


def candidates(outlook: Outlook) -> list[Cards]:
    """The best five in the direction in force, and the five with the most Compromises."""
    hand = outlook.hand
    compromises = (COMPROMISE,) * min(5, hand.count(COMPROMISE))
    return [default_five(hand, outlook.low_ball), in_order((compromises + without(hand, compromises))[:5])]


def best_payoff(outlook: Outlook) -> tuple[float, Cards]:
    """The five that pays most. The one that is up already wins a tie."""
    fives = [tuple(outlook.me["five"]), *(candidates(outlook) if outlook.me["revisions"] else ())]
    return max(((payoff(outlook, five), five) for five in fives), key=lambda option: option[0])


def sealed_five(outlook: Outlook) -> Cards:
    """The best five, if it can be changed later. Otherwise, whichever promises more."""
    strongest, safest = candidates(outlook)
    refund = outlook.me["stake"] * safest.count(COMPROMISE) / 2
    final = not outlook.situation.options["revisions"]
    return safest if final and refund > outlook.chance * outlook.view["pot"] else strongest
