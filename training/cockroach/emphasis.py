"""How much each seat's decisions count in a step of self-play.

A seat that is near to losing counts for less, so that a few endgames do not drown the other rounds. Emphasis
rests on public facts alone, so it never changes which option of a decision is best.
"""

from training.cockroach.sums import Link
from training.cockroach.table import Table
from training.networks import Array

LEAST_DANGER = 0.05
LEVELLING = 0.75  # at 0, all seats and rounds would count alike


def emphasis_of(table: Table) -> Array:
    """By seat. It falls with a seat's own danger, and grows with the mean danger of the others."""
    danger = LEAST_DANGER + table.danger + table.running_out
    emphasis: Array = ((danger.sum() - danger) / (len(danger) - 1) / danger**2) ** LEVELLING
    return emphasis


def emphasise(links: list[Link], place: int, table: Table) -> None:
    """Scales the gains and stakes of each decision by the emphasis of the seat that makes it.

    Scaling each seat's prospects instead would turn the leaks into a reason to gang up on the safest seat.
    """
    emphasis = emphasis_of(table)
    for depth, link in enumerate(links):
        for choice, position in ((link.aim, depth), (link.claim, depth), (link.answer, depth + 1)):
            for whose in range(len(choice.gains)):
                choice.gains[whose, place] *= emphasis[table.path[position]]
                choice.stakes[whose, place] *= emphasis[table.path[position]]
