"""Whether seeded draws look fair."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import sqrt


def looks_uniform(drawn: Sequence, outcomes: Iterable) -> bool:
    """Pearson's test, which fair draws fail about once in 30,000 seeds."""
    counts, outcomes = Counter(drawn), list(outcomes)
    expected, freedom = len(drawn) / len(outcomes), len(outcomes) - 1
    chi_square = sum((counts[outcome] - expected) ** 2 / expected for outcome in outcomes)
    spread = 2 / (9 * freedom)
    limit = freedom * (1 - spread + 4 * sqrt(spread)) ** 3  # Wilson and Hilferty, at four deviations
    return counts.keys() <= set(outcomes) and chi_square < limit
