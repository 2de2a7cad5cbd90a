"""How far to believe that a rival has a habit. The strong bot knows of a rival's past only through this."""

from math import exp, lgamma, log

PRIOR = 0.1  # the chance that a rival has a given habit, before it has moved


def habit(hits: float, misses: float, usual: float) -> float:
    """How much more often than `usual` a seat can be expected to do what it did `hits` times.

    By Bayes' rule between two explanations: it does so at the usual rate, or at a rate of its own, any
    being equally likely. So the result stays near 0 until luck is a poor explanation.
    """
    by_habit = lgamma(hits + 1.0) + lgamma(misses + 1.0) - lgamma(hits + misses + 2.0)
    by_luck = hits * log(usual) + misses * log(1 - usual)
    belief = PRIOR / (PRIOR + (1 - PRIOR) * exp(by_luck - by_habit))
    return belief * ((hits + 1) / (hits + misses + 2) - usual)
