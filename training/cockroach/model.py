"""Whole games of Cockroach Poker in the model. Unlike the bot, a seat here forgets no round."""

import sys

from facedown.bots.cockroach import features, habits, knowledge
from facedown.bots.cockroach.habits import note_round
from facedown.bots.cockroach.trained import STRATEGY_FILE
from training.cockroach import players, positions, styles
from training.cockroach import table as rules
from training.cockroach.networks import RankNetworks
from training.cockroach.players import play_round
from training.cockroach.positions import POSITION_FEATURES, describe
from training.cockroach.table import Table, deal, finish, take_stock, taker_of
from training.game import Schedule, Tables, TrainedGame
from training.journal import Journal, begin_round
from training.luck import Luck
from training.networks import Array


def play(tables: Tables, journal: Journal, deals: Array, luck: Luck) -> None:
    for game in range(len(tables.seats)):
        table, leader = deal(tables.seats[game], tables.varied[game], luck), 0
        while leader >= 0:
            links, card, accepted = next_round(table, leader, tables, game, journal, luck)
            remember(table, links, card, accepted)
            leader = finish(table, taker_of(table, links, card, accepted), card, tables.results[game])


def next_round(
    table: Table, leader: int, tables: Tables, game: int, journal: Journal, luck: Luck
) -> tuple[int, int, bool]:
    """Notes the position for the critic, and then is as `play_round`."""
    take_stock(table)
    position, seated = begin_round(journal, game), tables.players[game]
    for seat in range(len(table.hands)):
        describe(table, seat, leader, seated[seat], position[seat])
    return play_round(table, leader, seated, tables.styles[game], journal, luck)


def remember(table: Table, links: int, card: int, accepted: bool) -> None:
    path, claims = table.path[: links + 1], table.claims[:links]
    note_round(table.honesty, table.trust, table.harm, path, claims, card, accepted)
    for link in range(links):
        styles.note_claim(table.lately_honest, path[link], claims[link] == card)


GAME = TrainedGame(
    name="cockroach",
    play=play,
    modules=(sys.modules[__name__], rules, players, positions, styles, features, habits, knowledge),
    sign=-1,
    least_seats=3,
    networks=RankNetworks,
    position_features=POSITION_FEATURES,
    traits=styles.TRAITS,
    yardsticks={"random": styles.RANDOM},
    tricks=styles.TRICKS,
    strategy_file=STRATEGY_FILE,
    schedule=Schedule(10_000, rate=(0.0025, 0.00012), mixing=(0.03, 0.002), memory=0.05),
    learner_schedule=Schedule(2000, rate=(0.004, 0.0005), mixing=(0.0015, 0.0001)),
)
