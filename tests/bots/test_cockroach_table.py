"""The table on which Cockroach Poker's bot is trained keeps the engine's rules."""

from random import Random

import numpy as np
import pytest

from facedown.bots.cockroach.knowledge import read_knowledge
from facedown.engine.cockroach.cards import DECKS
from facedown.engine.sampling import random_move
from tests.bots.situations import situation
from tests.engine.tables import Table
from training.cockroach.model import remember
from training.cockroach.table import finish, known_by, table_of, take_stock, taker_of


def follow(game, seed, boxed):
    """Plays at random on the engine and the model, which must agree on all that each mover knows.

    Returns the model's share of the loss for each seat, and the engine's last words.
    """
    story, random, ranks = game.start().happenings, Random(seed), list(DECKS[game.options.deck])
    hands = np.array([[hand.count(rank) for rank in ranks] for hand in game.hands.values()])
    table = table_of(game.options.losing_count, boxed, hands, np.zeros_like(hands))
    losses, links = np.zeros(len(hands)), 0
    while not game.over:
        [seat] = game.waiting
        on_engine = read_knowledge(situation(game, seat, story, random))
        in_model = known_by(table, table.path[links], links)
        for field, value in on_engine._asdict().items():
            assert getattr(in_model, field) == pytest.approx(np.array(value)), field

        move = random_move(game.prompt(seat).choices, random.randrange)
        story += game.apply(seat, move).happenings
        if move.verb == "offer":
            card = ranks.index(move.one("card"))
        if move.verb in ("offer", "pass"):
            table.claims[links] = ranks.index(move.one("claim"))
            links += 1
            table.path[links] = game.seats.index(move.one("target"))
        elif move.verb != "peek":
            accepted = move.verb == "accept"
            remember(table, links, card, accepted)
            table.path[0], links = finish(table, taker_of(table, links, card, accepted), card, losses), 0
            take_stock(table)
    assert table.path[0] == -1
    return losses, story[-1].text


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "table",
    [
        Table("cockroach", 3, {"losing_count": 5}),
        Table("cockroach", 4),
        Table("cockroach", 6, {"losing_count": 2}),
        Table("cockroach", 4, preset="boxed"),
    ],
    ids=str,
)
def test_the_model_follows_a_game_to_the_same_loser(table, seed):
    game = table.new(seed)
    losses, _ = follow(game, seed, boxed=bool(table.preset))
    assert losses.tolist() == [seat == game.loser for seat in game.seats]


def test_in_the_model_too_an_empty_hand_loses_a_boxed_game():
    game = Table("cockroach", 6, {"losing_count": 8}, "boxed").new(0)
    losses, ending = follow(game, 0, boxed=True)
    assert "no card to offer" in ending
    assert losses.tolist() == [seat == game.loser for seat in game.seats]


def test_a_game_that_nobody_loses_is_shared_by_all_seats():
    losses, ending = follow(Table("cockroach", 5, {"losing_count": 8}).new(0), 0, boxed=False)
    assert "nobody loses" in ending
    assert losses == pytest.approx([1 / 5] * 5)
