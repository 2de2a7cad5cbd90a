"""A quick slice of the random play that `python -m tests.engine.cosmic.playouts` runs at length."""

from collections import Counter
from copy import deepcopy
from random import Random

import pytest

from facedown.engine import IllegalMove
from facedown.engine.cosmic.edicts import EDICTS
from facedown.engine.cosmic.powers import POWERS
from facedown.engine.sampling import fill
from facedown.v1.cosmic_pb2 import CosmicView
from tests.engine.cosmic.effects import OVERRIDES, counting_effects
from tests.engine.cosmic.playouts import PAIRS, VARIANT_HOOKS, new_game, play_out, turns


def test_the_seeds_cover_every_pair_of_powers_and_every_number_of_seats():
    tables = [[seat["power"] for seat in new_game(seed).position()["seats"]] for seed in range(len(PAIRS))]
    assert len({(a, b) for table in tables for a in table for b in table if a < b}) == len(PAIRS) >= 325
    assert set(map(len, tables)) == set(range(2, 9))


@pytest.mark.parametrize("variants", [False, True], ids=["version-1", "variants"])
def test_the_invariants_hold_and_every_power_and_edict_takes_effect(variants):
    with counting_effects() as effects:
        tally = sum((play_out(seed, 3, variants) for seed in range(len(PAIRS))), Counter())
    assert [name for name, times in effects.items() if not times] == ([] if variants else VARIANT_HOOKS)
    counted = {kind for kind, _ in OVERRIDES.values()}
    assert [name for name, unit in (POWERS | EDICTS).items() if type(unit) not in counted] == ["flare-zap"]
    assert tally["Flare Zaps shown"] and tally["side pots"]


def test_default_moves_end_the_hand_from_the_middle_of_any_effect():
    """Default moves are all that a seat makes once it has left, or when its clock runs out."""
    tried = Counter()
    for seed in range(len(PAIRS)):
        game = new_game(seed, hands=1)
        for seat, move in turns(game, Random(seed)):
            situation = game._ask.what, *(play.unit.name for play in game.state.pending[-1:])
            if tried[situation] < 2:
                tried[situation] += 1
                deserted = deepcopy(game)
                for waiting, _ in turns(deserted, Random(seed)):
                    deserted.apply(waiting, deserted.prompt(waiting).default)
                assert deserted.over
            game.play(seat, move)
    assert tried.keys() >= {
        ("levy",),
        ("give", "sniveler"),
        ("discard", "plague"),
        ("show", "victory-boon"),
        ("reaction", "cosmic-zap"),
        ("reaction", "mutant"),
    }


@pytest.mark.parametrize("first", range(5))
def test_every_choice_reads_back_and_every_other_verb_is_refused_by_a_rule(first):
    for seed in range(first, len(PAIRS), 80):
        game, random = new_game(seed, hands=2), Random(seed)
        for seat, move in turns(game, random):
            prompt = game.prompt(seat)
            for choice in prompt.choices:
                legal = game.check(seat, fill(choice, random.randrange))
                assert game.check(seat, legal.text) == legal
            for verb in game.lexicon.verbs:
                if not prompt.offers(verb):
                    with pytest.raises(IllegalMove) as refusal:
                        game.check(seat, verb)
                    assert "On offer" not in str(refusal.value)
            game.play(seat, move)


def test_a_prompt_holds_for_as_long_as_its_id_and_an_answer_leaves_the_others_alone():
    for seed in range(0, len(PAIRS), 8):
        game, first_seen = new_game(seed, hands=2), {}
        for seat, move in turns(game, Random(seed)):
            game._prompts.clear()
            for asked, turn in game.waiting.items():
                assert first_seen.setdefault((asked, turn.id), game.prompt(asked)) == game.prompt(asked)
                assert turn.kind == "turn" or game.prompt(asked).default.verb == "pass"
            others = dict(game.waiting)
            first_seen[seat, others.pop(seat).id] = "An answered prompt never comes back."
            game.play(seat, move)
            if move.verb == "pass" and others:
                assert game.waiting == others


def test_every_view_fits_its_message_and_the_pots_add_up():
    filled = set()
    for seed in range(0, len(PAIRS), 16):
        game = new_game(seed, hands=2)
        for seat, move in turns(game, Random(seed)):
            game.play(seat, move)
            view = CosmicView(**game.view(seat))
            assert sum(pot.amount for pot in view.pots) == view.pot
            assert all(pot.eligible for pot in view.pots)
            filled |= {field for each in (view, *view.seats) for field, _ in each.ListFields()}
    assert filled == {*view.DESCRIPTOR.fields, *view.seats[0].DESCRIPTOR.fields}
