"""A round of Cockroach Poker in the model, with each seat played by a strategy or by a simple policy."""

from typing import Any

from facedown.bots.cockroach.features import (
    Knowledge,
    cards_to_lead,
    lone_peril,
    rank_features,
    stage_of,
    targets,
)
from facedown.bots.cockroach.habits import on_honesty, overrules, reliance, stake_of
from facedown.bots.cockroach.knowledge import is_surely_a_lie
from facedown.bots.cockroach.trained import LIE, SAFE_CALLS, TRUTH
from training.cockroach import styles
from training.cockroach.styles import ACCEPT, PEEK, REJECT
from training.cockroach.table import Table, known_by
from training.journal import FIXED, SIMPLE, Journal, decide, put_row
from training.luck import Luck

AIM, CLAIM, ANSWER = range(3)  # the networks of a stage


def play_round(
    table: Table, leader: int, players: Any, style: Any, journal: Journal, luck: Luck
) -> tuple[int, int, bool]:
    """Fills in the path and the claims. Returns their number, the card, and whether it was accepted."""
    table.path[0] = leader
    links, card, answer = 0, -1, PEEK
    while answer == PEEK:
        sender = table.path[links]
        known = known_by(table, sender, links)
        if players[sender] == SIMPLE:
            target, card, claim = styles.send(style[sender], known, table.lately_honest, card, luck)
        else:
            target, card, claim = send(known, card, players[sender], journal, luck)
        table.claims[links], table.path[links + 1] = claim, target
        links += 1
        known, may_peek = known_by(table, target, links), links + 1 < len(table.hands)
        if players[target] == SIMPLE:
            answer = styles.answer(style[target], known, table.lately_honest, may_peek, luck)
        else:
            answer = answer_claim(known, may_peek, players[target], journal, luck)
    return links, card, answer == ACCEPT


def send(known: Knowledge, peeked: int, player: int, journal: Journal, luck: Luck) -> tuple[int, int, int]:
    """As the bot does it. Only the FIXED strategy uses habits."""
    cards = [peeked] if peeked >= 0 else cards_to_lead(known)
    seats, first = targets(known), 3 * stage_of(len(known.claims), len(known.danger))
    for place, seat in enumerate(seats):
        for option, row in enumerate(rank_features(known, known.me, seat, cards)):
            put_row(journal, place * len(cards) + option, row, 1)
    option = decide(journal, player, known.me, first + AIM, len(seats) * len(cards), luck)
    place, card = option // len(cards), cards[option % len(cards)]
    ranks = [rank for rank in range(len(known.hand)) if known.in_play[rank]]
    relied = reliance(known.trust[seats[place]], stake_of(known.harm, seats[place], known.me, card))
    if player == FIXED and luck.random() < abs(relied) and len(ranks) > 1:
        ranks = [rank for rank in ranks if (rank == card) == (relied < 0)]
    for option, row in enumerate(rank_features(known, known.me, seats[place], ranks)):
        put_row(journal, option, row, 1 << (TRUTH if ranks[option] == card else LIE))
    return seats[place], card, ranks[decide(journal, player, known.me, first + CLAIM, len(ranks), luck) // 2]


def answer_claim(known: Knowledge, may_peek: bool, player: int, journal: Journal, luck: Luck) -> int:
    sender, claim = known.senders[-1], known.claims[-1]
    if is_surely_a_lie(known, claim):
        return REJECT
    put_row(journal, 0, rank_features(known, sender, known.me, [claim])[0], 0b111 if may_peek else 0b011)
    first = 3 * stage_of(len(known.claims) - 1, len(known.danger))
    answer = decide(journal, player, known.me, first + ANSWER, 1, luck)
    peril = lone_peril(known) if player == FIXED and not may_peek else -1
    if peril >= 0 and luck.random() < SAFE_CALLS:
        answer = ACCEPT if claim == peril else REJECT
    relied = on_honesty(known.honesty[sender], known.harm, sender, known.me, claim)
    if player == FIXED and overrules(relied, answer == PEEK, luck.random()):
        return ACCEPT if relied > 0 else REJECT
    return answer
