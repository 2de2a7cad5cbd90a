"""The evidence that no rival at the table plays near the equilibrium.

There, with the default options, a seat that may peek does so about 9 times in 10. A hasty seat often calls
at once. So does an absent one, since a time-out accepts.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from facedown.bots.situation import Situation
from facedown.engine import Happening, Seat

LEAST_CALLS, PEEKS_PER_CALL = 2, 3  # a hasty seat has made so many such calls, and no more peeks for each
LEAST_SEATS = 4  # at a table of three, the equilibrium itself often calls at once

Answers = defaultdict[Seat, Counter[Seat]]  # by the seat that answered, and the one that made the claim


def all_rivals_are_hasty(situation: Situation) -> bool:
    seats = [seat["seat"] for seat in situation.view["seats"]]
    calls, peeks = _free_answers(situation.happenings, len(seats))
    rivals = (seat for seat in seats if seat != situation.seat)
    return len(seats) >= LEAST_SEATS and all(_is_hasty(calls[seat], peeks[seat]) for seat in rivals)


def _free_answers(happenings: Iterable[Happening], seats: int) -> tuple[Answers, Answers]:
    """The calls of seats that might have peeked, and the peeks. A half-forgotten round is left out."""
    calls, peeks = Answers(Counter), Answers(Counter)
    sender, peeks_left = "", 0
    for each in happenings:
        match each.kind:
            case "offered":
                sender, peeks_left = each.seat, seats - 2
            case "peeked" if peeks_left:
                peeks[each.seat][sender] += 1
                sender, peeks_left = each.seat, peeks_left - 1
            case "accepted" | "rejected" if peeks_left:
                calls[each.seat][sender] += 1
    return calls, peeks


def _is_hasty(calls: Counter[Seat], peeks: Counter[Seat]) -> bool:
    """It must seem so without the claims of any one seat, since odd claims can make a good seat call."""
    without_each = ((calls.total() - calls[seat], peeks.total() - peeks[seat]) for seat in calls)
    return bool(calls) and all(
        called >= LEAST_CALLS and peeked <= PEEKS_PER_CALL * called for called, peeked in without_each
    )
