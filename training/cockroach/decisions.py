"""A strategy's odds at every option of many links, and a step of learning from the options' gains."""

import numpy as np

from facedown.bots.cockroach.features import STAGES
from facedown.bots.cockroach.trained import LIE, TRUTH
from training.cockroach.gains import IS_TRUE, Choices
from training.cockroach.record import Links
from training.networks import Array, Networks, Trainable, softmax


class Decisions:
    def __init__(self, networks: Networks, links: Links) -> None:
        self._networks, self._links = networks, links
        self._leads = (links.depth == 0)[:, None, None]
        self._passes: list[tuple[Trainable, list[Array], Array]] = []  # a network, its values, and which rows
        to_receiver = links.sending[np.arange(len(links.depth)), links.receiver]
        aims = self._scores("aim", links.sending, links.may_send)[..., 0]
        claims = self._scores("claim", to_receiver, links.may_claim)[:, None]
        claims = np.where(IS_TRUE, claims[..., TRUTH], claims[..., LIE])
        self.odds = self._softmax(aims, claims, self._scores("answer", links.answering, links.may_claim))

    def even_odds(self) -> Choices:
        return self._softmax(*map(np.zeros_like, self.odds))

    def climb(self, gains: Choices, rate: float) -> None:
        """Towards the options that gain more than their decision's mean."""
        aim, claim, answer = map(np.multiply, self.odds, gains)
        by_card = aim.sum(axis=1, keepdims=True)
        means = (
            np.where(self._leads, by_card.sum(axis=2, keepdims=True), by_card),
            claim.sum(axis=2, keepdims=True),
            answer.sum(axis=2, keepdims=True),
        )
        aim, claim, answer = (
            weighed - odds * mean
            for weighed, odds, mean in zip((aim, claim, answer), self.odds, means, strict=True)
        )
        truths = claim.diagonal(axis1=1, axis2=2)
        slopes = aim, np.stack([truths, claim.sum(axis=1) - truths], axis=2), answer
        for place, (network, values, rows) in enumerate(self._passes):
            network.climb(values, slopes[place // len(STAGES)].reshape(-1, network.shape[-1])[rows], rate)

    def _scores(self, decision: str, features: Array, needed: Array) -> Array:
        networks = [self._networks.named[f"{stage} {decision}"] for stage in STAGES]
        scores = np.zeros((*needed.shape, networks[0].shape[-1]), np.float32)
        for stage, network in enumerate(networks):
            rows = np.flatnonzero((needed.T & (self._links.stage == stage)).T)
            values = network.forward(features.reshape(needed.size, -1).take(rows, axis=0))
            scores.reshape(needed.size, -1)[rows] = values[-1]
            self._passes.append((network, values, rows))
        return scores

    def _softmax(self, aims: Array, claims: Array, answers: Array) -> Choices:
        links = self._links
        return Choices(
            np.where(self._leads, softmax(aims, links.may_send, (1, 2)), softmax(aims, links.may_send, 1)),
            softmax(claims, links.may_claim[:, None], 2),
            softmax(answers, links.may_answer, 2),
        )
