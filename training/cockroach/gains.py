"""What each option of a link is worth, averaged over all the cards and claims that it might have had.

A game shows only how one card and one claim fared, which is mostly luck. Summing over the others, by the
strategy's own odds, removes that luck. Only the target and what follows a peek stay as they were drawn: there
the value is a guess that treats each call as a coin, corrected by the path that the card did take.

In the subscripts, n is a link, c a card, k a claim, a an answer, t a target or taker, and s a seat.
"""

from typing import NamedTuple

import numpy as np

from training.cockroach.record import Links
from training.cockroach.styles import ACCEPT, PEEK, REJECT
from training.cockroach.table import MOST_RANKS
from training.networks import Array

IS_TRUE = np.eye(MOST_RANKS, dtype=bool)  # by card and claim
TINY = np.float32(1e-20)
STRAY_PEEKS = 0.02  # added to the chance of a peek, so that what follows a rare one is learnt too


class Choices(NamedTuple):
    """A number for each option of a link's three decisions."""

    aim: Array  # ntc. The odds of a seat that has peeked are for each card, and a leader's over all cards.
    claim: Array  # nck
    answer: Array  # nka


class Beliefs(NamedTuple):
    """Chances, to one who sees the hands and the path so far, but not the card."""

    reached: Array  # n: of the peeks that lead to the link
    offered: Array  # nc: of each card, before its target is chosen
    sent: Array  # nc: and after
    aimed: Array  # n: of the target that was chosen
    said: Array  # n: of the claim that was made


class Outcomes(NamedTuple):
    """Each is a seat's prospects with a card: ncs, or nc for one seat of each link."""

    sender_takes: Array
    receiver_takes: Array
    passed: Array  # the guess for a peek
    surprise: Array  # how far the rest of the path beat that guess, divided by the chance of the claim
    beyond_coin: Array  # how far sending to the receiver beats the guess for it
    whole: Array  # before the target is chosen. A leader's is times the chance of the card.


class Sums:
    """`prospects` is ncts: those of a seat if the link's round ends with that card and taker."""

    reach: Choices  # the chance that each option is on offer
    worth: Choices  # of each option, to the seat that decides
    stakes: Choices  # how much it matters to that seat which of the link's two takes the card
    expected: Array  # by round and seat: the prospects as the round begins

    def __init__(self, links: Links, odds: Choices, prospects: Array) -> None:
        each, beliefs = np.arange(len(links.depth)), _beliefs(links, odds)
        outcomes = _outcomes(links, odds, beliefs, prospects)
        sender = Outcomes(*(values[each, :, links.sender] for values in outcomes))
        receiver = Outcomes(*(values[each, :, links.receiver] for values in outcomes))
        self.links, self.odds, self.beliefs = links, odds, beliefs
        self.to_sender, self.to_receiver = sender, receiver
        self.expected = outcomes.whole[links.depth == 0].sum(axis=1)

        sent = beliefs.sent[:, :, None]
        both = sent * odds.claim
        heard = both.sum(axis=1)[:, :, None] + TINY
        reached = beliefs.reached[:, None, None]
        self.reach = Choices(reached * beliefs.offered[:, None], reached * sent, reached * heard)

        aim = (sender.sender_takes[:, None] + prospects[each, :, :, links.sender].transpose(0, 2, 1)) / 2
        aim[each, links.receiver] += sender.beyond_coin / beliefs.aimed[:, None]
        self.worth = Choices(
            aim, by_claim(links, odds.answer, sender), by_answer(links, both, receiver) / heard
        )

        sends, answers = (
            np.abs(own.sender_takes - own.receiver_takes)[:, :, None] for own in (sender, receiver)
        )
        self.stakes = Choices(
            (sent * sends).sum(axis=1, keepdims=True), sends, both.transpose(0, 2, 1) @ answers / heard
        )


def by_claim(links: Links, answers: Array, own: Outcomes) -> Array:
    """nck: one seat's prospects, if the answers have these odds."""
    each = np.arange(len(links.depth))
    total = np.zeros((len(each), MOST_RANKS, MOST_RANKS), np.float32)
    for chance, value in zip(_chances(answers), own[:3], strict=True):
        total += chance * value[:, :, None]
    total[each, :, links.claim] += own.surprise * peeks(links, answers)[:, None]
    return total


def by_answer(links: Links, both: Array, own: Outcomes) -> Array:
    """nka: one seat's prospects, times the chance of the claim. `both` is nck: that of card and claim."""
    each = np.arange(len(links.depth))
    total: Array = both.transpose(0, 2, 1) @ np.stack(
        [own.receiver_takes, own.sender_takes, own.passed], axis=2
    )
    if_true = both.diagonal(axis1=1, axis2=2) * (own.sender_takes - own.receiver_takes)
    total[:, :, ACCEPT] += if_true
    total[:, :, REJECT] -= if_true
    total[each, links.claim, PEEK] += (both[each, :, links.claim] * own.surprise).sum(axis=1)
    return total


def peeks(links: Links, answers: Array) -> Array:
    """n: the chance of a peek, at the claim that was made."""
    chances: Array = answers[np.arange(len(links.depth)), links.claim, PEEK]
    return chances


def _chances(answers: Array) -> tuple[Array, Array, Array]:
    """nck: of the first three outcomes."""
    accepts, rejects, peeked = (answers[:, None, :, answer] for answer in (ACCEPT, REJECT, PEEK))
    return np.where(IS_TRUE, accepts, rejects), np.where(IS_TRUE, rejects, accepts), peeked


def _outcomes(links: Links, odds: Choices, beliefs: Beliefs, prospects: Array) -> Outcomes:
    """Works backwards along each path."""
    each = np.arange(len(links.depth))
    sender_takes, receiver_takes = prospects[each, :, links.sender], prospects[each, :, links.receiver]
    onward = np.array(links.may_send.any(axis=2), np.float32)
    onward[each, links.receiver] = 0
    onward /= np.maximum(1, onward.sum(axis=1, keepdims=True))
    passed = (receiver_takes + (onward[:, None, None, :] @ prospects)[:, :, 0]) / 2

    beyond_coin = -(sender_takes + receiver_takes) / 2
    for chance, value in zip(_chances(odds.answer), (sender_takes, receiver_takes, passed), strict=True):
        beyond_coin += np.einsum("nck,nck->nc", odds.claim, chance)[:, :, None] * value
    on_path = odds.aim[each, links.receiver] / beliefs.aimed[:, None]
    passed_on = odds.claim[each, :, links.claim] * peeks(links, odds.answer)[:, None]
    target_takes = (odds.aim.transpose(0, 2, 1)[:, :, None, :] @ prospects)[:, :, 0]
    whole = (odds.aim.sum(axis=1)[:, :, None] * sender_takes + target_takes) / 2
    surprise = np.zeros_like(whole)
    for depth in range(links.depth.max(), -1, -1):
        now = np.flatnonzero(links.goes_on & (links.depth == depth))
        surprise[now] = (whole[now + 1] - passed[now]) / beliefs.said[now, None, None]
        beyond_coin[now] += passed_on[now, :, None] * surprise[now]
        now = np.flatnonzero(links.depth == depth)
        whole[now] += on_path[now, :, None] * beyond_coin[now]
    return Outcomes(sender_takes, receiver_takes, passed, surprise, beyond_coin, whole)


def _beliefs(links: Links, odds: Choices) -> Beliefs:
    count, peeked = len(links.depth), peeks(links, odds.answer) + STRAY_PEEKS
    offered, sent = np.ones((2, count, MOST_RANKS), np.float32)
    reached, aimed, said = np.ones((3, count), np.float32)
    for depth in range(links.depth.max() + 1):
        now = np.flatnonzero(links.depth == depth)
        if depth:
            before = now - 1
            reached[now] = reached[before] * peeked[before]
            offered[now] = sent[before] * odds.claim[before, :, links.claim[before]] / said[before, None]
        sent[now] = offered[now] * odds.aim[now, links.receiver[now]]
        aimed[now] = sent[now].sum(axis=1) + TINY
        sent[now] /= aimed[now, None]
        said[now] = (sent[now] * odds.claim[now, :, links.claim[now]]).sum(axis=1) + TINY
    return Beliefs(reached, offered, sent, aimed, said)
