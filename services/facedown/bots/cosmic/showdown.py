"""Which five to show: the best one, or Compromises for a refund."""

from collections.abc import Collection

from facedown.bots.cosmic.knowledge import active_powers, is_in_hand
from facedown.bots.cosmic.outlook import Outlook
from facedown.bots.cosmic.payouts import Pots, payouts
from facedown.engine import Seat
from facedown.engine.cosmic.cards import COMPROMISE, Cards, in_order, without
from facedown.engine.cosmic.ranking import default_five, strength


def payoff(outlook: Outlook, five: Cards, zapped: Collection[Seat] = ()) -> float:
    """About what the seat would be paid for this five, if nothing else changed but these Zaps."""
    me, seats, decree = outlook.me["seat"], [outlook.me, *outlook.rivals], outlook.view["decree"]
    fives = {seat["seat"]: tuple(seat["five"]) for seat in seats} | {me: five}
    powers = {seat["seat"]: [] if seat["seat"] in zapped else active_powers(seat) for seat in seats}
    yielding = [seat for seat in fives if COMPROMISE in fives[seat]]
    if decree == "emotion-control":
        return equal_share(outlook)
    if any("empath" in powers[seat] for seat in yielding):
        return equal_share(outlook) / 2
    freed = any("anti-matter" in active_powers(outlook.seats[seat]) for seat in zapped)
    low_ball = outlook.low_ball and not freed
    made = {seat: strength(cards, low_ball) for seat, cards in fives.items() if seat not in yielding}
    places = {seat: sorted(made.values()).index(each) for seat, each in made.items()}
    if len(yielding) == 1 and "pacifist" in powers[yielding[0]]:
        places[yielding.pop()] = len(seats)
    if decree and me not in yielding:  # Stellar Gas pays only refunds
        return 0
    compromises = [fives[seat].count(COMPROMISE) if seat in yielding else 0 for seat in outlook.seats]
    paid = payouts(_pots(outlook), compromises, [places.get(seat, 0) for seat in outlook.seats], split=False)
    return paid[list(outlook.seats).index(me)]


def equal_share(outlook: Outlook) -> float:
    """What the seat would get if every pot were split."""
    pots = [pot for pot in outlook.view["pots"] if outlook.me["seat"] in pot["eligible"]]
    return float(sum(pot["amount"] / len(pot["eligible"]) for pot in pots))


def _pots(outlook: Outlook) -> Pots:
    seats = outlook.view["seats"]
    return Pots(
        outlook.view["dead_money"],
        [seat["stake"] for seat in seats],
        [seat["credit"] for seat in seats],
        [is_in_hand(seat) for seat in seats],
    )


def candidates(outlook: Outlook) -> list[Cards]:
    """The best five in the direction in force, and the five with the most Compromises."""
    hand = outlook.hand
    compromises = (COMPROMISE,) * min(5, hand.count(COMPROMISE))
    fives = [default_five(hand, outlook.low_ball), in_order((compromises + without(hand, compromises))[:5])]
    return fives if compromises else fives[:1]


def best_payoff(outlook: Outlook) -> tuple[float, Cards]:
    """The five that pays most. The one that is up already wins a tie."""
    fives = [tuple(outlook.me["five"]), *(candidates(outlook) if outlook.me["revisions"] else ())]
    paid = ((round(payoff(outlook, five), 3), five) for five in dict.fromkeys(fives))
    return max(paid, key=lambda option: option[0])


def sealed_five(outlook: Outlook) -> Cards:
    """The best five, if it can be changed later. Otherwise, whichever promises more."""
    fives = candidates(outlook)
    if outlook.situation.options["revisions"]:
        return fives[0]
    refund = outlook.me["stake"] * fives[-1].count(COMPROMISE) / 2
    return fives[-1] if refund > outlook.chance * outlook.view["pot"] else fives[0]
