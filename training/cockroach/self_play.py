"""Games of self-play, a round at a time at every table. No seat notes another's habits."""

import numpy as np

from training.cockroach import options
from training.cockroach.decisions import Aims, Decisions, Pupils, decide_all, learn
from training.cockroach.guest import Guest, play_with
from training.cockroach.model import finish, taker_of
from training.cockroach.prospects import Ending, ending_of, judge, learn_endings
from training.cockroach.styles import ACCEPT, PEEK
from training.cockroach.sums import PLANNED, USUAL, Link, Path, add_up
from training.cockroach.table import MOST_RANKS, Table, deal, take, take_stock
from training.critic import HINDSIGHT
from training.luck import Luck, below
from training.networks import Array

AS_PLANNER, AT_RANDOM = 0.2, 0.05  # the shares of targets and claims that are not drawn as the strategy would
HEAD_STARTS, MOST_HEAD_START = 0.4, 9  # this share of games begins with up to so many cards face up


def play_and_learn(
    games: int, seats: int, varied: bool, guest: Guest, pupils: Pupils, aims: Aims, luck: Luck
) -> float:
    """Adds to every gradient. Returns how much less often the planner would lose, as the critic sees it."""
    tables, numbers = _deal(games, seats, varied, luck), list(range(games))
    results, gain = np.zeros((games, seats)), 0.0
    endings: list[Ending] = []
    while len(tables):
        links, decisions, chances, cards = draw_paths(tables, pupils, aims.slips, luck)
        for place in range(len(tables) - 1, -1, -1):
            table, game = tables[place], numbers[place]
            path = Path(place, table.path, table.claims, chances[place, 0], chances[place, 1])
            prospects = judge(pupils.critic, table)
            expected = add_up(links, path, prospects, USUAL)
            gain += (add_up(links, path, prospects, PLANNED) - expected).mean()
            if guest.is_seated:
                card, taker = play_with(guest, game % seats, table, luck)
            else:
                card = _draw(cards[place], luck)
                taker = _draw_taker(table, links, place, card, luck)
            endings.append(ending_of(table, game, taker, card, expected, prospects[card, taker]))
            table.path[0] = finish(table, taker, card, results[game])
            take_stock(table)
            if table.path[0] < 0:
                tables.pop(place)
                numbers.pop(place)
        for each in decisions:
            learn(each, pupils, aims)
    # The critic judges games among the strategy alone, of which a guest's later rounds say nothing.
    learn_endings(pupils.critic, endings, results, 0.0 if guest.is_seated else HINDSIGHT)
    return gain / games


def draw_paths(
    tables: list[Table], pupils: Pupils, slips: float, luck: Luck
) -> tuple[list[Link], list[Decisions], Array, Array]:
    """Fills in each table's path and claims. Also returns, by table, their chances and each card's."""
    seats = len(tables[0].hands)
    chances, cards = np.zeros((len(tables), 2, seats)), np.ones((len(tables), MOST_RANKS))
    links: list[Link] = []
    decisions: list[Decisions] = []
    for depth in range(seats - 1):
        aim = decide_all(options.aims(tables, depth), pupils, slips)
        for place, table in enumerate(tables):
            table.path[depth + 1], chances[place, 0, depth] = _draw_option(aim, place, cards[place], luck)
        claim = decide_all(options.claims(tables, depth), pupils, slips)
        for place, table in enumerate(tables):
            table.claims[depth], chances[place, 1, depth] = _draw_option(claim, place, cards[place], luck)
        answer = decide_all(options.answers(tables, depth), pupils, slips)
        links.append(Link(aim.choice, claim.choice, answer.choice))
        decisions.extend([aim, claim, answer])
    return links, decisions, chances, cards


def _draw_option(decisions: Decisions, place: int, cards: Array, luck: Luck) -> tuple[int, float]:
    """Returns a target or a claim, and its chance. Brings the chance of each of the `cards` up to date."""
    usual, planned, even = decisions.odds[place], decisions.choice.odds[PLANNED][place], decisions.even[place]
    both, chances = np.zeros(usual.shape), np.zeros(usual.shape[1])
    for card in range(MOST_RANKS):
        for option in range(len(chances)):
            odds = (1 - AS_PLANNER - AT_RANDOM) * usual[card, option] + AS_PLANNER * planned[card, option]
            both[card, option] = cards[card] * (odds + AT_RANDOM * even[card, option])
            chances[option] += both[card, option]
    drawn = _draw(chances, luck)
    for card in range(MOST_RANKS):
        cards[card] = both[card, drawn] / chances[drawn]
    return drawn, chances[drawn]


def _draw_taker(table: Table, links: list[Link], place: int, card: int, luck: Luck) -> int:
    count, answer = 0, PEEK
    while answer == PEEK:
        answer = _draw(links[count].answer.odds[USUAL][place, table.claims[count]], luck)
        count += 1
    return taker_of(table, count, card, answer == ACCEPT)


def _draw(weights: Array, luck: Luck) -> int:
    lot, drawn = luck.random() * weights.sum(), 0
    for option, weight in enumerate(weights):
        if lot >= 0 and weight > 0:
            lot, drawn = lot - weight, option
    return drawn


def _deal(games: int, seats: int, varied: bool, luck: Luck) -> list[Table]:
    tables = []
    for _ in range(games):
        tables.append(deal(seats, varied, luck))
        if luck.random() < HEAD_STARTS:
            _head_start(tables[-1], luck)
    return tables


def _head_start(table: Table, luck: Luck) -> None:
    """Lays out cards that end no game: rather before one seat, and rather of a rank that their taker has."""
    seats, unlucky = len(table.hands), below(luck, len(table.hands))
    for _ in range(1 + below(luck, MOST_HEAD_START)):
        table.path[0], taker = below(luck, seats), unlucky if luck.random() < 0.5 else below(luck, seats)
        pile = table.face_up[taker]
        weights = (1.0 + 10 * pile) * (table.hands[table.path[0]] > 0) * (pile + 1 < table.losing_count)
        if weights.any():
            take(table, taker, _draw(weights, luck))
    take_stock(table)
