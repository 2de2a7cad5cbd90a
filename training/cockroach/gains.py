"""What each option of a link is worth, averaged over all the cards and claims that it might have had.

A game shows only how one card and one claim fared, which is mostly luck. Summing over the others, by the
strategy's own odds, removes that luck. Only the target and what follows a peek stay as they were drawn: there
the value is a guess that treats each call as a coin, corrected by the path that the card did take.

In the subscripts, n is a link, c a card, k a claim, a an answer, t a target or taker, and s a seat.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from training.cockroach.record import Endings, Links
from training.cockroach.styles import ACCEPT, PEEK, REJECT
from training.cockroach.table import MOST_RANKS
from training.critic import Critic
from training.journal import MOST_SEATS
from training.networks import Array

IS_TRUE = np.eye(MOST_RANKS, dtype=bool)  # by card and claim
TAKES = np.eye(MOST_SEATS, dtype=bool)  # by taker and seat
TINY = np.float32(1e-20)


class Choices(NamedTuple):
    """A number for each option of a link's three decisions."""

    aim: Array  # ntc. The odds of a seat that has peeked are for each card, and a leader's over all cards.
    claim: Array  # nck
    answer: Array  # nka


class Beliefs(NamedTuple):
    """Chances, to one who sees the hands and the path so far, but not the card."""

    offered: Array  # nc: of each card, before its target is chosen
    sent: Array  # nc: and after
    aimed: Array  # n: of the target that was chosen
    said: Array  # n: of the claim that was made


class Outcomes(NamedTuple):
    """Each is ncs: a seat's prospects with that card."""

    sender_takes: Array
    receiver_takes: Array
    passed: Array  # the guess for a peek
    surprise: Array  # how far the rest of the path beat that guess, divided by the chance of the claim
    beyond_coin: Array  # how far sending to the receiver beats the guess for it


def worth_of(endings: Endings, critic: Critic) -> Array:
    """By round, card, taker and seat: minus the chance that the seat then loses."""
    rows = endings.positions[endings.possible]
    scores = np.zeros((*endings.possible.shape, 2), np.float32)
    scores[endings.possible] = critic.network.forward(rows.reshape(-1, rows.shape[-1]))[-1].reshape(-1, 2)
    weights = np.exp(np.clip(scores, -20, 20)) * endings.possible[..., None]
    spared, taking = weights[..., 0], np.where(endings.loses, np.float32(1e15), weights[..., 1])
    totals = spared @ ~TAKES + taking + TINY
    worth: Array = np.where(TAKES, taking[:, :, None], spared[:, :, None]) / -totals[..., None]
    return worth


def stakes(links: Links, odds: Choices, reach: Choices, worth: Array) -> Choices:
    """How much it matters, to the seat that makes each decision, which of the link's two takes the card."""
    each = np.arange(len(links.depth))
    swing = np.abs(worth[each, :, links.sender] - worth[each, :, links.receiver])
    to_sender, to_receiver = swing[each, :, links.sender, None], swing[each, :, links.receiver, None]
    by_claim = odds.claim.transpose(0, 2, 1) @ (reach.claim * to_receiver) / (reach.answer + TINY)
    return Choices((reach.claim * to_sender).sum(axis=1, keepdims=True), to_sender, by_claim)


def gains(links: Links, odds: Choices, worth: Array) -> tuple[Choices, Choices]:
    """The chance that each option is on offer, and its worth then to the seat that decides.

    `worth` is ncts: a seat's prospects if the link's round ends with that card and taker.
    """
    each, beliefs = np.arange(len(links.depth)), _beliefs(links, odds)
    accepts, rejects, peeks = (odds.answer[:, None, :, answer] for answer in (ACCEPT, REJECT, PEEK))
    chances = np.where(IS_TRUE, accepts, rejects), np.where(IS_TRUE, rejects, accepts), peeks
    outcomes = _outcomes(links, odds, beliefs, chances, worth)

    own = Outcomes(*(values[each, :, links.sender] for values in outcomes))
    aim = (own.sender_takes[:, None] + worth[each, :, :, links.sender].transpose(0, 2, 1)) / 2
    aim[each, links.receiver] += own.beyond_coin / beliefs.aimed[:, None]
    claim = np.zeros_like(odds.claim)
    for chance, value in zip(chances, (own.sender_takes, own.receiver_takes, own.passed), strict=True):
        claim += chance * value[:, :, None]
    claim[each, :, links.claim] += own.surprise

    own = Outcomes(*(values[each, :, links.receiver] for values in outcomes))
    both = beliefs.sent[:, :, None] * odds.claim
    heard = both.sum(axis=1)[:, :, None]
    answer = both.transpose(0, 2, 1) @ np.stack([own.receiver_takes, own.sender_takes, own.passed], axis=2)
    if_true = both.diagonal(axis1=1, axis2=2) * (own.sender_takes - own.receiver_takes)
    answer[:, :, ACCEPT] += if_true
    answer[:, :, REJECT] -= if_true
    surprise = (both[each, :, links.claim] * own.surprise).sum(axis=1)
    answer[each, links.claim, PEEK] += surprise / (odds.answer[each, links.claim, PEEK] + TINY)

    reach = Choices(beliefs.offered[:, None], beliefs.sent[:, :, None], heard)
    return reach, Choices(aim, claim, answer / (heard + TINY))


def add_hindsight(links: Links, odds: Choices, reach: Choices, worth: Choices, later: Array) -> None:
    """Credits the target and card that were chosen with how far later rounds beat the critic's judgement.

    `later` is by round and seat. The critic misses some of what a choice of card does to the hands.
    """
    each = np.arange(len(links.depth))
    chosen = each, links.receiver, links.card
    worth.aim[chosen] += later[links.round, links.sender] / (
        reach.aim[each, 0, links.card] * odds.aim[chosen] + TINY
    )


def _outcomes(
    links: Links, odds: Choices, beliefs: Beliefs, chances: Sequence[Array], worth: Array
) -> Outcomes:
    """Works backwards along each path. `chances` are nck: of the first three outcomes."""
    each = np.arange(len(links.depth))
    sender_takes, receiver_takes = worth[each, :, links.sender], worth[each, :, links.receiver]
    onward = np.array(links.may_send.any(axis=2), np.float32)
    onward[each, links.receiver] = 0
    onward /= np.maximum(1, onward.sum(axis=1, keepdims=True))
    passed = (receiver_takes + (onward[:, None, None, :] @ worth)[:, :, 0]) / 2

    beyond_coin = -(sender_takes + receiver_takes) / 2
    for chance, value in zip(chances, (sender_takes, receiver_takes, passed), strict=True):
        beyond_coin += np.einsum("nck,nck->nc", odds.claim, chance)[:, :, None] * value
    on_path = odds.aim[each, links.receiver] / beliefs.aimed[:, None]
    whole = (sender_takes + (odds.aim.transpose(0, 2, 1)[:, :, None, :] @ worth)[:, :, 0]) / 2
    surprise = np.zeros_like(whole)
    for depth in range(links.depth.max(), -1, -1):
        now = np.flatnonzero(links.peeked & (links.depth == depth))
        surprise[now] = (whole[now + 1] - passed[now]) / beliefs.said[now, None, None]
        beyond_coin[now] += odds.claim[now, :, links.claim[now], None] * surprise[now]
        now = np.flatnonzero(links.depth == depth)
        whole[now] += on_path[now, :, None] * beyond_coin[now]
    return Outcomes(sender_takes, receiver_takes, passed, surprise, beyond_coin)


def _beliefs(links: Links, odds: Choices) -> Beliefs:
    count = len(links.depth)
    offered, sent = np.ones((2, count, MOST_RANKS), np.float32)
    aimed, said = np.ones((2, count), np.float32)
    for depth in range(links.depth.max() + 1):
        now = np.flatnonzero(links.depth == depth)
        if depth:
            before = now - 1
            offered[now] = sent[before] * odds.claim[before, :, links.claim[before]] / said[before, None]
        sent[now] = offered[now] * odds.aim[now, links.receiver[now]]
        aimed[now] = sent[now].sum(axis=1) + TINY
        sent[now] /= aimed[now, None]
        said[now] = (sent[now] * odds.claim[now, :, links.claim[now]]).sum(axis=1) + TINY
    return Beliefs(offered, sent, aimed, said)
