"""What each option of a round is worth, summed over all the cards and claims that it might have had.

A game shows only how one card and one claim fared, which is mostly luck. Summing over the others, by their
odds, removes that luck. Only the target and what follows a peek stay as they were drawn: there the value is
a guess that treats each answer as a matter of luck, corrected by the path that the card did take.
"""

from typing import NamedTuple

import numpy as np

from training.cockroach.styles import ACCEPT, PEEK, REJECT
from training.cockroach.table import MOST_RANKS
from training.networks import Array

# Whose odds, gains or prospects: of a seat that plays as the others do, or of one that alone is the planner.
# A leak is what the planner gains by the option of another seat, added up over its possible seats.
USUAL, PLANNED, LEAK = range(3)
PEEKS = 0.6  # the share of peeks that a guess reckons with, where a seat may peek
OFFERED, SENT = 0, 1  # before and after a link's target is chosen


class Choice(NamedTuple):
    """Each array is by whose, and then as in `options.py`."""

    odds: tuple[Array, Array]
    gains: Array  # how fast the prospects grow with the odds of the option
    # A decision's stake is its chance, times how much it matters who takes the card. Add up its options'.
    stakes: Array


class Link(NamedTuple):
    aim: Choice
    claim: Choice
    answer: Choice


class Path(NamedTuple):
    """As drawn at one table. It goes on past any call to the last seat, as if everybody had peeked."""

    table: int
    seats: Array
    claims: Array
    # By link, the chance of what was drawn, to one who sees the hands and the path so far, but not the card.
    target_chances: Array
    claim_chances: Array


def add_up(links: list[Link], path: Path, prospects: Array, whose: int) -> Array:
    """Takes each seat in turn as USUAL or PLANNED, and returns its prospects as the round begins.

    `prospects` is by card, taker and seat.
    """
    expected = np.zeros(len(path.seats))
    for position, seat in enumerate(path.seats):
        reach = practice = _reach(links, path, position, whose, 1.0)
        if whose == PLANNED:  # so that it also learns what would follow a choice that it seldom makes
            practice = _reach(links, path, position, whose, 0.5)
        worth = np.zeros(MOST_RANKS)
        for depth in range(len(links) - 1, -1, -1):
            chances = (practice if depth == position else reach)[depth], reach[depth]
            _add_link(links[depth], path, depth, position, whose, prospects[:, :, seat], chances, worth)
        expected[seat] = worth.sum()
    return expected


def _reach(links: list[Link], path: Path, position: int, whose: int, share: float) -> Array:
    """By link, OFFERED or SENT, and card: the chance of getting there, over that of the draws.

    The seat at `position` plays by this share of its own odds, and by the usual ones for the rest.
    """
    reach, table = np.ones((len(links) + 1, 2, MOST_RANKS)), path.table
    for depth, link in enumerate(links):
        target, claim = path.seats[depth + 1], path.claims[depth]
        sends, answers = share * (depth == position), share * (depth + 1 == position)
        passed_on = _odds(link.answer, whose, answers, table, claim, PEEK) / path.claim_chances[depth]
        for card in range(MOST_RANKS):
            aimed = _odds(link.aim, whose, sends, table, card, target) / path.target_chances[depth]
            reach[depth, SENT, card] = reach[depth, OFFERED, card] * aimed
            said = _odds(link.claim, whose, sends, table, card, claim)
            reach[depth + 1, OFFERED, card] = reach[depth, SENT, card] * said * passed_on
    return reach


def _odds(choice: Choice, whose: int, share: float, table: int, rank: int, option: int) -> float:
    usual: float = choice.odds[USUAL][table, rank, option]
    own: float = choice.odds[whose][table, rank, option]
    return usual + share * (own - usual)


def _add_link(
    link: Link,
    path: Path,
    depth: int,
    position: int,
    whose: int,
    endings: Array,
    chances: tuple[Array, Array],
    worth: Array,
) -> None:
    """`endings` is by card and taker. `chances` has the reach for the sender's gains, and for the receiver's.

    `worth` is by card: as the next link begins, and afterwards as this one does.
    """
    table, later = path.table, len(path.seats) - depth - 2
    sender, receiver = path.seats[depth], path.seats[depth + 1]
    sends, to_sender = (whose, whose) if depth == position else (USUAL, LEAK)
    answers, to_receiver = (whose, whose) if depth + 1 == position else (USUAL, LEAK)
    notes_sender = whose == PLANNED or to_sender != LEAK  # only a planner has leaks
    notes_receiver = whose == PLANNED or to_receiver != LEAK
    aims, claims = link.aim.odds[sends][table], link.claim.odds[sends][table]
    replies = link.answer.odds[answers][table]
    for card in range(MOST_RANKS):
        if not link.claim.odds[USUAL][table, card, path.claims[depth]]:
            continue  # the leader could not have sent it
        returned, landed = endings[card, sender], endings[card, receiver]
        stake, of_later = abs(returned - landed), 0.0
        for place in range(depth + 2, len(path.seats)):
            of_later += endings[card, path.seats[place]]
        passed = _guess(landed, of_later / max(later, 1), later)
        offered, sent = notes_sender * chances[0][OFFERED, card], notes_sender * chances[0][SENT, card]

        if_sent = 0.0
        for claim in range(MOST_RANKS):
            accepted, rejected = (returned, landed) if claim == card else (landed, returned)
            peeked = passed
            if claim == path.claims[depth] and later:
                peeked += (worth[card] - passed) / path.claim_chances[depth]
            said, if_said = claims[card, claim], replies[claim, PEEK] * peeked
            if_said += replies[claim, ACCEPT] * accepted + replies[claim, REJECT] * rejected
            if_sent += said * if_said
            link.claim.gains[to_sender, table, card, claim] += sent * if_said
            if notes_receiver:
                heard = chances[1][SENT, card] * said
                link.answer.gains[to_receiver, table, claim, ACCEPT] += heard * accepted
                link.answer.gains[to_receiver, table, claim, REJECT] += heard * rejected
                link.answer.gains[to_receiver, table, claim, PEEK] += heard * peeked
                link.answer.stakes[to_receiver, table, claim, 0] += heard * stake
        link.claim.stakes[to_sender, table, card, 0] += sent * stake
        link.aim.stakes[to_sender, table, card, 0] += sent * stake

        worth[card] = 0
        for place in range(depth + 1, len(path.seats)):
            target = path.seats[place]
            others = (of_later + landed - endings[card, target]) / max(later, 1)
            if_aimed = (returned + endings[card, target]) / 2
            if later:
                if_aimed += PEEKS * (_guess(endings[card, target], others, later) - if_aimed)
            if target == receiver:
                if_aimed += (if_sent - if_aimed) / path.target_chances[depth]
            link.aim.gains[to_sender, table, card, target] += offered * if_aimed
            worth[card] += aims[card, target] * if_aimed


def _guess(returned: float, landed: float, targets: int) -> float:
    """The worth of a card that is about to be sent, from that if its sender or a target takes it."""
    return landed + (returned - landed) / 2 * (1 - PEEKS * (targets > 1))
