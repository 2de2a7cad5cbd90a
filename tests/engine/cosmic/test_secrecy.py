"""Two tables that differ only in cards hidden from a viewer tell it the same, and prompt the same seats."""

from collections import Counter
from copy import deepcopy
from itertools import zip_longest
from random import Random

import pytest

from facedown.engine import IllegalMove, Seat
from facedown.engine.cosmic import Cosmic, asks, plays
from facedown.engine.cosmic.edicts import EDICTS
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.powers import POWERS
from facedown.engine.happenings import seen_by
from tests.engine.cosmic.disguise import disguise, shows
from tests.engine.cosmic.playouts import new_game, turns

# Of these the table may learn how many cards there were, and which only if they were played.
COUNTS_ONLY = ("picked-up", "kept", "carried", "discarded")


def check_secrecy(seed: int, hands: int = 2, variants: bool = False) -> Counter:
    """Compares a game with disguised twins, at each play and some other moves. Counts the rules at work."""
    game, random, met = new_game(seed, hands, variants), Random(seed), Counter()
    for seat, move in turns(game, random):
        hand = game.state
        uneventful = move.verb == "pass" and len(game.waiting) > 1
        if random.random() > (0.03 if uneventful else 0.5):
            game.play(seat, move)
            continue
        viewer = random.choice([None, *game.seats, *game.waiting])
        twin = deepcopy(game)
        twin_move = disguise(twin, viewer, seat, move, random)
        _compare(game, twin, viewer, random)

        allowed = shows(game, viewer, seat, move)
        in_play = {*game.position()["in_play"], move.verb.removeprefix("edict ")}
        met.update(
            {each.name for each in [*(p.unit for p in hand.pending), *(r for r, _ in hand.in_force())]}
        )
        step, twin_step = game.play(seat, move), twin.apply(seat, twin_move)
        met.update({each.word for each in step.happenings if each.kind == "played"})
        assert step.result == twin_step.result or "showed" in allowed, "results"
        stories = zip_longest(seen_by(viewer, step.happenings), seen_by(viewer, twin_step.happenings))
        if parting := next((pair for pair in stories if pair[0] != pair[1]), None):
            reasons = [each for each in parting if each and each.kind in allowed]
            assert reasons, f"happenings: {parting}"
            assert all(each.audience for each in reasons if each.kind in ("dealt", "got", "lost", "saw")), (
                "happenings"
            )
            named = {card for each in reasons if each.kind in COUNTS_ONLY for card in each.cards}
            assert named <= in_play, "happenings"
        else:
            _compare(game, twin, viewer, random)
    return met


def _compare(game: Cosmic, twin: Cosmic, viewer: Seat | None, random: Random) -> None:
    assert list(game.waiting.items()) == list(twin.waiting.items()), "waiting seats"
    assert game.view(viewer) == twin.view(viewer), "views"
    if viewer in game.waiting:
        assert game.prompt(viewer) == twin.prompt(viewer), "prompts"
        for verb in random.sample(game.lexicon.verbs, 5):
            assert _answer(game, viewer, verb) == _answer(twin, viewer, verb), "refusals"


def _answer(game: Cosmic, seat: Seat, move: str) -> str:
    try:
        return game.check(seat, move).text
    except IllegalMove as refusal:
        return str(refusal)


@pytest.mark.parametrize("variants", [False, True], ids=["version-1", "variants"])
def test_nothing_told_to_a_viewer_depends_on_hidden_cards_whatever_is_played(variants):
    met = sum((check_secrecy(seed, 2, variants) for seed in range(0, 325, 6)), Counter())
    assert [name for name in (*POWERS, *EDICTS) if met[name] < 5] == ["flare-zap"]  # which is never played


def ask_only_those_who_can_answer(patch):
    def first_answer(ask):
        ask.players = [player for player in ask.players if len(ask.offer(player)[0]) > 1]
        return asks.first_answer(ask)

    patch.setattr(plays, "first_answer", first_answer)


def name_every_card_aloud(patch):
    for power in POWERS.values():
        patch.setattr(type(power), "aloud", True)


def tell_everyone(method):
    def leak(patch):
        original = getattr(Hand, method)

        def loudly(hand, *arguments):
            original(hand, *arguments)
            hand.story[-1] = hand.story[-1]._replace(audience=None)

        patch.setattr(Hand, method, loudly)

    return leak


@pytest.mark.parametrize(
    "leak",
    [
        ask_only_those_who_can_answer,
        name_every_card_aloud,
        tell_everyone("whisper"),
        tell_everyone("let_see"),
    ],
    ids=["who is asked", "declared cards", "moved cards", "sights"],
)
def test_the_check_catches_a_leak(leak, monkeypatch):
    leak(monkeypatch)
    with pytest.raises(AssertionError, match=r"^(happenings|waiting seats|views)"):
        for seed in range(100):
            check_secrecy(seed)
