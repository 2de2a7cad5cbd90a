"""A round of Cockroach Poker in the model, with each seat played by a strategy or by a simple policy."""

from typing import Any

from facedown.bots.cockroach.features import Knowledge, cards_to_lead, describe, lone_peril, stage_of, targets
from facedown.bots.cockroach.habits import on_honesty, overrules, reliance, stake_of
from facedown.bots.cockroach.knowledge import is_surely_a_lie
from facedown.bots.cockroach.network import OUTPUTS, WIDTH
from facedown.bots.cockroach.trained import AIM, ANSWER, LIE, SAFE_CALLS, SEND, TRUTH
from training.cockroach import styles
from training.cockroach.arrays import add
from training.cockroach.layers import forward
from training.cockroach.styles import ACCEPT, PEEK, REJECT
from training.cockroach.table import Table, known_by
from training.journal import FIXED, SIMPLE, Journal, blank_rows, choose
from training.luck import Luck
from training.networks import Array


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
    seats, ranks = targets(known), len(known.hand)
    network = 2 * stage_of(len(known.claims), len(known.danger)) + SEND
    rows, allowed = blank_rows(journal, len(seats) * ranks)
    for place, seat in enumerate(seats):
        describe(known, known.me, seat, rows[place * ranks : (place + 1) * ranks])
        for card in cards:
            allowed[place * ranks + card] = 1 << AIM
    scores = _scores(journal, player, network, rows, ranks)
    place, card = divmod(choose(journal, player, known.me, network, scores, luck) // OUTPUTS, ranks)

    relied = reliance(known.trust[seats[place]], stake_of(known.harm, seats[place], known.me, card))
    bets = player == FIXED and luck.random() < abs(relied) and known.in_play[card] < sum(known.in_play)
    of_target = rows[place * ranks : (place + 1) * ranks].copy()
    rows, allowed = blank_rows(journal, ranks)
    add(rows, of_target)
    for rank in range(ranks):
        if known.in_play[rank] and (not bets or (rank == card) == (relied < 0)):
            allowed[rank] = 1 << (TRUTH if rank == card else LIE)
    option = choose(journal, player, known.me, network, scores[place * ranks : (place + 1) * ranks], luck)
    return seats[place], card, option // OUTPUTS


def answer_claim(known: Knowledge, may_peek: bool, player: int, journal: Journal, luck: Luck) -> int:
    sender, claim = known.senders[-1], known.claims[-1]
    if is_surely_a_lie(known, claim):
        return REJECT
    network = 2 * stage_of(len(known.claims) - 1, len(known.danger)) + ANSWER
    rows, allowed = blank_rows(journal, len(known.hand))
    describe(known, sender, known.me, rows)
    allowed[claim] = 0b111 if may_peek else 0b011
    scores = _scores(journal, player, network, rows, len(rows))
    answer = choose(journal, player, known.me, network, scores, luck) % OUTPUTS
    peril = lone_peril(known) if player == FIXED and not may_peek else -1
    if peril >= 0 and luck.random() < SAFE_CALLS:
        answer = ACCEPT if claim == peril else REJECT
    relied = on_honesty(known.honesty[sender], known.harm, sender, known.me, claim)
    if player == FIXED and overrules(relied, answer == PEEK, luck.random()):
        return ACCEPT if relied > 0 else REJECT
    return answer


def _scores(journal: Journal, player: int, network: int, rows: Array, ranks: int) -> Array:
    return forward(journal.weights[player, network].reshape(-1, WIDTH, WIDTH), rows, ranks).scores
