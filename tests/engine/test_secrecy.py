"""Two tables that differ only in cards hidden from a viewer tell that viewer the same things."""

import pickle
from itertools import accumulate
from random import Random

import pytest

from facedown.engine import IllegalMove, Move, Seat, Step
from facedown.engine.cockroach import Cockroach
from facedown.engine.cosmic import Cosmic
from facedown.engine.games import AnyGame
from facedown.engine.happenings import seen_by
from tests.engine.disguises import DISGUISES
from tests.engine.tables import TABLES, Table, random_turns, wild_move


def check_secrecy(table: Table, seed: int, game_type: type[AnyGame] | None = None) -> int:
    """Before every move, compare the game with a disguised twin. Returns how many twins differed from it."""
    game, random, differing = table.started(seed, game_type), Random(seed), 0
    disguise, may_show = DISGUISES[table.game]
    for seat, move in random_turns(game, random):
        viewer = random.choice([None, *game.seats, *game.waiting])
        twin = pickle.loads(pickle.dumps(game))
        twin_move = disguise(twin, viewer, seat, move, random)
        twin._prompts.clear()
        differing += twin.position() != game.position()
        probes = [wild_move(game, viewer, random) for _ in range(2)] if viewer else []
        _compare(game, twin, viewer, probes)

        shows = may_show(game, viewer)
        step, twin_step = game.play(seat, move), twin.apply(seat, twin_move)
        told, twin_told = seen_by(viewer, step.happenings), seen_by(viewer, twin_step.happenings)
        # Once the rules have shown a card, the two tables may part.
        shown = [place for story in (told, twin_told) for place, each in enumerate(story) if shows(each)]
        until = min(shown, default=None)
        assert told[:until] == twin_told[:until], "happenings"
        if until is None:
            assert step.result == twin_step.result, "results"
            _compare(game, twin, viewer, probes)
    return differing


def _compare(game: AnyGame, twin: AnyGame, viewer: Seat | None, probes: list[Move | str]) -> None:
    assert game.view(viewer) == twin.view(viewer), "views"
    assert list(game.waiting.items()) == list(twin.waiting.items()), "waiting seats"
    if viewer in game.waiting:
        assert game.prompt(viewer) == twin.prompt(viewer), "prompts"
    for probe in probes:
        assert _answer(game, viewer, probe) == _answer(twin, viewer, probe), "refusals"


def _answer(game: AnyGame, seat: Seat, move: Move | str) -> str:
    try:
        return game.check(seat, move).text
    except IllegalMove as refusal:
        return repr(refusal)


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_nothing_told_to_a_viewer_depends_on_cards_hidden_from_it(table):
    compared = accumulate(check_secrecy(table, seed) for seed in range(10))
    assert any(twins >= 100 for twins in compared)


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_the_deal_tells_a_seat_only_its_own_cards(table):
    game = table.new(0)
    happenings = game.start().happenings
    for viewer, seat in zip(game.seats, game.position()["seats"], strict=True):
        assert sorted(card for each in seen_by(viewer, happenings) for card in each.cards) == sorted(
            seat["hand"]
        )
    assert not any(each.cards for each in seen_by(None, happenings))


class LeakyView(Cockroach):
    def public_view(self):
        return {
            **super().public_view(),
            "by_lowest_card": sorted(self.seats, key=lambda s: self.hands[s][:1]),
        }


class LeakyHappening(Cockroach):
    def play(self, seat, move):
        step = super().play(seat, move)
        return Step([each._replace(audience=None) for each in step.happenings], step.result)


class LeakyPrompt(Cockroach):
    def _offer(self, seat):
        choices, default = super()._offer(seat)
        return choices, Move("reject") if default.verb == "accept" and self.offer.card < "8" else default


class LeakyTurn(Cockroach):
    def _ask(self, seat):
        self.turns += "K" in self.hands[seat]
        super()._ask(seat)


class LeakyRefusal(Cockroach):
    def _why_not(self, seat, verb):
        return f"The {self.offer.card} is on offer." if self.offer else super()._why_not(seat, verb)


@pytest.mark.parametrize(
    ("leaky", "where"),
    [
        (LeakyView, "views"),
        (LeakyHappening, "happenings"),
        (LeakyPrompt, "prompts"),
        (LeakyTurn, "waiting seats"),
        (LeakyRefusal, "refusals"),
    ],
)
def test_the_check_catches_a_leak(leaky, where):
    with pytest.raises(AssertionError, match=f"^{where}"):
        check_secrecy(Table("cockroach", 4), 0, leaky)


class LeakyDiscards(Cosmic):
    def play(self, seat, move):
        step = super().play(seat, move)
        told = [each._replace(audience=None) if each.kind == "lost" else each for each in step.happenings]
        return Step(told, step.result)


def test_the_check_catches_a_leak_among_moves_that_do_show_cards():
    with pytest.raises(AssertionError, match=r"^happenings"):
        check_secrecy(Table("cosmic", 4, {"hands": 2}), 0, LeakyDiscards)
