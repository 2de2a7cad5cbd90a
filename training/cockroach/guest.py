"""A rival who takes a seat in self-play, so that learning meets the positions that its moves bring about."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from training.cockroach.model import GAME, taker_of
from training.cockroach.players import play_round
from training.cockroach.table import Table
from training.journal import FIXED, LEARNING, Journal
from training.luck import Luck
from training.networks import Array, Networks


class Guest(NamedTuple):
    is_seated: bool
    journal: Journal
    styles: Array  # the model asks for them, though no seat has one


def guest_of(rival: Networks | None, strategy: Networks) -> Guest:
    game = replace(GAME, batch=1)
    return Guest(rival is not None, game.journal(rival or strategy, strategy), game.tables().styles[0])


def play_with(guest: Guest, seat: int, table: Table, luck: Luck) -> tuple[int, int]:
    """Plays the round afresh, with the guest in this seat. Returns the card and its taker."""
    players = np.full(len(table.hands), FIXED)
    players[seat], guest.journal.used[:] = LEARNING, 0
    links, card, accepted = play_round(table, table.path[0], players, guest.styles, guest.journal, luck)
    return card, taker_of(table, links, card, accepted)
