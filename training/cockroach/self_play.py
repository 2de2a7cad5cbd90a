"""A round of self-play at every table of a room. No seat notes another's habits."""

from typing import NamedTuple

import numpy as np

from facedown.bots.cockroach.features import stage_of
from facedown.bots.cockroach.trained import ANSWER, SEND
from training.cockroach import options
from training.cockroach.decisions import Aims, Decisions, Pupils, Scored, decide_all, learn, score_all, weigh
from training.cockroach.emphasis import emphasise
from training.cockroach.prospects import judge, learn_prospects
from training.cockroach.rooms import Room, draw, end_round, tables_of
from training.cockroach.styles import ACCEPT, PEEK
from training.cockroach.sums import PLANNED, USUAL, Link, Path, add_up
from training.cockroach.table import MOST_RANKS, Table, taker_of
from training.luck import Luck
from training.networks import Array

# The shares of targets and claims that are drawn as the planner would, in its own seat and in the others
AS_PLANNER_ITSELF, AS_PLANNER = 0.8, 0.1
AT_RANDOM = 0.05


class Drawn(NamedTuple):
    """The paths at all tables of a room. Their seats and claims are in the tables."""

    links: list[Link]
    decisions: list[tuple[Decisions, Scored]]
    scored: list[Scored]
    chances: Array  # by table, target or claim, and link
    cards: Array  # by table: the chance of each, given the path


def play_and_learn(room: Room, pupils: Pupils, aims: Aims, luck: Luck) -> float:
    """Adds to every gradient. Returns how much less often the planner expects to lose from here on."""
    tables = tables_of(room)
    drawn = draw_paths(tables, room.planners, pupils, aims.slips, luck)
    expected = np.zeros((len(tables), 2, room.hands.shape[1]))
    for place, table in enumerate(tables):
        path = Path(place, table.path, table.claims, drawn.chances[place, 0], drawn.chances[place, 1])
        prospects = judge(pupils.critic.weights, table)
        for whose in (USUAL, PLANNED):
            expected[place, whose] = add_up(drawn.links, path, prospects[whose], whose)
        emphasise(drawn.links, place, table)
    for decisions, scored in drawn.decisions:
        weigh(decisions, scored, aims)
    for scored in drawn.scored:
        learn(scored, pupils)
    learn_prospects(pupils.critic, tables, expected)
    for place, table in enumerate(tables):
        card = draw(drawn.cards[place], luck)
        taker = draw_taker(table, drawn.links, place, room.planners[place], card, luck)
        end_round(room, place, table, taker, card, luck)
    return float((expected[:, PLANNED] - expected[:, USUAL]).mean())


def draw_paths(tables: list[Table], planners: Array, pupils: Pupils, slips: float, luck: Luck) -> Drawn:
    seats, ranks = tables[0].hands.shape
    chances, cards = np.zeros((len(tables), 2, seats)), np.ones((len(tables), MOST_RANKS))
    links: list[Link] = []
    decisions: list[tuple[Decisions, Scored]] = []
    scored: list[Scored] = []
    for depth in range(seats - 1):
        rows, aimed_by = options.aims(tables, depth)
        sends = score_all(rows, ranks, (stage_of(depth, seats), SEND), pupils)
        aim = decide_all(sends, aimed_by, seats if depth else MOST_RANKS * seats, slips)
        for place, table in enumerate(tables):
            plans = table.path[depth] == planners[place]
            table.path[depth + 1], chances[place, 0, depth] = _draw_option(aim, place, plans, cards, luck)
        claim = decide_all(sends, options.claims(tables, depth, aimed_by), MOST_RANKS, slips)
        for place, table in enumerate(tables):
            plans = table.path[depth] == planners[place]
            table.claims[depth], chances[place, 1, depth] = _draw_option(claim, place, plans, cards, luck)
        rows, answered_by = options.answers(tables, depth)
        answers = score_all(rows, ranks, (stage_of(depth, seats), ANSWER), pupils)
        answer = decide_all(answers, answered_by, answered_by.shape[-1], slips)
        links.append(Link(aim.choice, claim.choice, answer.choice))
        decisions.extend([(aim, sends), (claim, sends), (answer, answers)])
        scored.extend([sends, answers])
    return Drawn(links, decisions, scored, chances, cards)


def _draw_option(
    decisions: Decisions, place: int, plans: bool, cards: Array, luck: Luck
) -> tuple[int, float]:
    """Returns a target or a claim, and its chance. Brings the chance of each of the `cards` up to date."""
    usual, planned, even = decisions.odds[place], decisions.choice.odds[PLANNED][place], decisions.even[place]
    both, chances = np.zeros(usual.shape), np.zeros(usual.shape[1])
    as_planner = AS_PLANNER_ITSELF if plans else AS_PLANNER
    for card in range(MOST_RANKS):
        for option in range(len(chances)):
            odds = (1 - as_planner - AT_RANDOM) * usual[card, option] + as_planner * planned[card, option]
            both[card, option] = cards[place, card] * (odds + AT_RANDOM * even[card, option])
            chances[option] += both[card, option]
    drawn = draw(chances, luck)
    for card in range(MOST_RANKS):
        cards[place, card] = both[card, drawn] / chances[drawn]
    return drawn, chances[drawn]


def draw_taker(table: Table, links: list[Link], place: int, planner: int, card: int, luck: Luck) -> int:
    count, answer = 0, PEEK
    while answer == PEEK:
        whose = PLANNED if table.path[count + 1] == planner else USUAL
        answer = draw(links[count].answer.odds[whose][place, table.claims[count]], luck)
        count += 1
    return taker_of(table, count, card, answer == ACCEPT)
