"""Names that cannot be taken for one another, by Unicode's rules for look-alikes (UTS #39)."""

from functools import partial
from itertools import chain, count

from disarm import skeleton_key

from facedown.engine import Seat
from facedown.table.events import LONGEST_NAME
from facedown.table.seating import Seating, bot_name, unnamed

_skeleton = partial(skeleton_key, digit_policy="tr39")  # the same for names that look alike


def told_apart(name: str, seat: Seat, seating: Seating) -> str:
    """What someone who takes this seat is called. No name is refused, since a program may have chosen it."""
    if not (skeleton := _skeleton(name)):
        return unnamed(seat)
    bots = set(map(_skeleton, map(bot_name, seating.seats)))
    others = [other for other in seating.seats if other != seat]
    present = (player.name for player in seating.players.values())
    taken = bots | set(map(_skeleton, [*others, *map(unnamed, others), *present]))
    if skeleton not in taken:
        return name
    marks = chain(["person"] * (skeleton in bots), map(str, count(2)))
    marked = (f"{name[: LONGEST_NAME - len(mark) - 3]} ({mark})" for mark in marks)
    return next(each for each in marked if _skeleton(each) not in taken)
