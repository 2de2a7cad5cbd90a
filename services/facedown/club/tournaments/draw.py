"""Who sits with whom. docs/tournaments.md specifies it, since anyone may do it again with the secret."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import permutations
from typing import NamedTuple

from facedown.club.tournaments.rounds import Round
from facedown.club.tournaments.standings import standings
from facedown.engine.generator import Dice

REACH = 16  # how far up or down the order a swap may take a player

Meetings = Counter[tuple[str, ...]]


class Draw(NamedTuple):
    tables: list[list[str]]
    byes: list[str]


def table_sizes(players: int, fewest: int, most: int) -> list[int]:
    """The fewest tables that seat as many as can be seated, the larger first."""
    for seated in range(players, fewest - 1, -1):
        tables = -(-seated // most)
        size, larger = divmod(seated, tables)
        if size >= fewest:
            return [size + 1] * larger + [size] * (tables - larger)
    return []


def draw(secret: bytes, players: Collection[str], earlier: Sequence[Round], fewest: int, most: int) -> Draw:
    drawn = (player for round_ in earlier for player in round_.players)
    standing = {each.player: each for each in standings({*players, *drawn}, earlier)}
    order = Dice(secret, f"round {len(earlier) + 1}").shuffled(sorted(players))
    order.sort(key=lambda player: -standing[player].points)
    sizes = table_sizes(len(order), fewest, most)

    # Missed rounds count too, or staying away would be a way to the bottom, and so to a bye.
    def rests(player: str) -> tuple[int, int]:
        return standing[player].byes, standing[player].rounds_of("out", "absent")

    from_the_bottom = order[::-1]
    byes = sorted(from_the_bottom, key=rests)[: len(order) - sum(sizes)]
    order = [player for player in order if player not in byes]
    starts = [sum(sizes[:index]) for index in range(len(sizes))]
    tables = [range(start, start + size) for start, size in zip(starts, sizes, strict=True)]
    _avoid_repeats(order, tables, _meetings(earlier))
    return Draw([order[table.start : table.stop] for table in tables], byes)


def _meetings(rounds: Sequence[Round]) -> Meetings:
    pairings = (each for round_ in rounds for each in round_.tables.values() if each.stage != "missed")
    return Counter(pair for each in pairings for pair in permutations(each.players, 2))


def _avoid_repeats(order: list[str], tables: list[range], met: Meetings) -> None:
    """Every swap lowers the number of repeats, so this ends."""
    table_at = [table for table in tables for _ in table]

    def repeats(player: str, at: int) -> int:
        return sum(met.get((player, order[other]), 0) for other in table_at[at] if other != at)

    def swap_away(here: int) -> bool:
        if not (before := repeats(order[here], here)):
            return False
        for there in (here + sign * step for step in range(1, REACH + 1) for sign in (1, -1)):
            if 0 <= there < len(order) and there not in table_at[here]:
                after = repeats(order[here], there) + repeats(order[there], here)
                if after < before + repeats(order[there], there):
                    order[here], order[there] = order[there], order[here]
                    return True
        return False

    while sum(map(swap_away, range(len(order)))):
        pass
