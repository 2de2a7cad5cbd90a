"""The planner: a rival that learns its best reply to a strategy, and so shows the strategy where it leaks.

It may take any one seat. It plans a whole turn: it peeks for the sake of what it would do next, and
sends a card for the sake of its own claim. Shapes and subscripts are as in `gains`.
"""

from typing import NamedTuple

import numpy as np

from training.cockroach.decisions import Decisions
from training.cockroach.gains import STRAY_PEEKS, TINY, Choices, Sums, by_answer, by_claim, peeks
from training.cockroach.styles import PEEK
from training.networks import Networks
from training.optimisers import Soap

MOST_WEIGHT = 8  # of a link whose target the rival picks far more often than the strategy does


class Reply(NamedTuple):
    reach: Choices  # the mean of the rival's and the strategy's
    worth: Choices  # of each option to the rival, which makes the rest of its turn too
    # How fast the rival's gain grows with the strategy's odds of each option. Only the seat that sends to the
    # rival, and the one that it sends to, count.
    leaks: Choices


class Planner:
    def __init__(self, strategy: Networks) -> None:
        self.networks = strategy.flattened(Soap)

    def learn(self, sums: Sums, rate: float, entropy: float) -> Choices:
        """One step, with a reward for entropy as a share of the stakes. Returns the strategy's leaks."""
        decisions = Decisions(self.networks, sums.links)
        reply = reply_to(sums, decisions.odds)
        parts = zip(reply.reach, reply.worth, sums.stakes, decisions.odds, strict=True)
        gains = (
            reach * (worth - entropy * stake * np.log(odds + TINY)) for reach, worth, stake, odds in parts
        )
        decisions.climb(Choices(*gains), rate)
        return reply.leaks


def reply_to(sums: Sums, rival: Choices) -> Reply:
    """`rival` has the rival's odds. Its gain is over what the strategy would get in the same seat."""
    links, odds, beliefs = sums.links, sums.odds, sums.beliefs
    each, on = np.arange(len(links.depth)), np.flatnonzero(links.goes_on)
    drawn, aimed, peeked = (each, links.receiver), beliefs.aimed[:, None], peeks(links, rival.answer)

    aim, answer = sums.worth.aim.copy(), sums.worth.answer.copy()
    aim[drawn] += ((rival.claim - odds.claim) * sums.worth.claim).sum(axis=2) / aimed
    by_card = (rival.aim * aim - odds.aim * sums.worth.aim).sum(axis=1)  # the rival's gain as the sender
    after_peek = by_card[on + 1] / beliefs.said[on, None]
    answer[on, links.claim[on], PEEK] += (beliefs.offered[on + 1] * after_peek).sum(axis=1)

    reached = np.ones_like(beliefs.reached)
    reached[on + 1] = beliefs.reached[on] * (peeked[on] + STRAY_PEEKS)
    sent = beliefs.offered * rival.aim[drawn] / aimed
    sent *= reached[:, None] / np.maximum(1, sent.sum(axis=1, keepdims=True) / MOST_WEIGHT)
    reach = (reached[:, None] * beliefs.offered)[:, None], sent[:, :, None], sums.reach.answer

    to_sender = by_answer(
        links, sent[:, :, None] * rival.claim - sums.reach.claim * odds.claim, sums.to_sender
    )
    to_receiver = by_claim(links, rival.answer - odds.answer, sums.to_receiver)
    to_receiver[on, :, links.claim[on]] += peeked[on, None] * after_peek
    to_target = np.zeros_like(aim)
    to_target[drawn] = (odds.claim * to_receiver).sum(axis=2) / aimed
    return Reply(
        Choices(*((own + usual) / 2 for own, usual in zip(reach, sums.reach, strict=True))),
        Choices(aim, sums.worth.claim, answer),
        Choices(sums.reach.aim * to_target, sums.reach.claim * to_receiver, to_sender),
    )
