"""Which of one queue's players sit down together."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator
from math import inf

from facedown.club.matchmaking.places import Place

NEAR, WIDENING = 100, 10  # rating points at first, and more for each second of waiting
ANYONE_AFTER = 60_000  # ms
NEIGHBOURS = 32  # that are looked at, on either side of a player's rating

Apart = Callable[[str, str], bool]  # whether two players must not meet


def reach(waited: int) -> float:
    """How far from its own rating a player looks, after this many ms."""
    return inf if waited >= ANYONE_AFTER else NEAR + WIDENING * waited / 1000


def groups(places: Collection[Place], seats: int, now: int, apart: Apart) -> Iterator[list[Place]]:
    """Players choose their company from the front of the queue back. A short group is to get bots.

    A player who finds none gives an empty group, so that the caller can pause after each small step.
    """
    free = sorted(places, key=_by_rating)
    returned = [place for place in free if place.at_front]
    taken: set[str] = set()
    for first in sorted(places, key=lambda place: (not place.at_front, place.since, place.player)):
        if first.player in taken:
            continue
        at = bisect_left(free, _by_rating(first), key=_by_rating)
        around = [*returned[:NEIGHBOURS], *free[max(0, at - NEIGHBOURS) : at + NEIGHBOURS + 1]]
        if group := _group(first, around, seats, now, apart):
            taken.update(place.player for place in group)
            for place in group:
                del free[bisect_left(free, _by_rating(place), key=_by_rating)]
            returned = [place for place in returned if place.player not in taken]
        yield group


def _by_rating(place: Place) -> tuple[float, int, str]:
    return place.rating, place.since, place.player


def _group(first: Place, around: list[Place], seats: int, now: int, apart: Apart) -> list[Place]:
    def gap(place: Place) -> float:
        return abs(place.rating - first.rating)

    def company(candidates: Iterable[Place]) -> list[Place]:
        group = [first]
        for place in candidates:
            if len(group) == seats:
                break
            if not any(each.player == place.player or apart(each.player, place.player) for each in group):
                group.append(place)
        return group

    takes_bots = 0 < first.bots_after <= now - first.since
    widest = inf if takes_bots else reach(now - first.since)
    near = [place for place in around if gap(place) <= widest]
    near.sort(key=lambda place: (not place.at_front, gap(place), place.since, place.player))
    if len(group := company(near)) == seats:
        return group
    if takes_bots:  # with those who are halfway to their own bots, or two friends would each play alone
        return company(place for place in near if 0 < place.bots_after <= 2 * (now - place.since))
    return []
