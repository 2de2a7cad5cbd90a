"""Options, set-ups, refusals, results, copies, and a hand written out as a scenario."""

import pickle
import re
from random import Random

import pytest
import tomli_w

from facedown.engine import BadSetup, Generator, IllegalMove, Move
from facedown.engine.cosmic import Cosmic, CosmicOptions
from facedown.engine.cosmic.cards import DECK, EDICT_COPIES
from facedown.engine.cosmic.edicts import EDICTS
from facedown.engine.cosmic.powers import POWERS
from facedown.engine.cosmic.shares import in_rotation
from facedown.engine.scenario import Replay, play_scenario
from facedown.engine.scenario_file import read_scenario
from tests.engine.cosmic.playouts import new_game, turns

HANDS = ["5 7 10 C plague rebirth sanity unzap", "4 8 8 10 12 14 16 cosmic-zap", "6 6 6 7 9 11 13 15"]


def played(moves: str = "", power: str = "none", **keys) -> Replay:
    lines = [line for line in moves.split("; ") if line]
    file = {"game": "cosmic", "powers": [power, "none", "none"], "hands": HANDS, "moves": lines}
    return play_scenario(tomli_w.dumps(file | keys))


def test_the_deck_has_55_attacks_17_compromises_and_22_edicts():
    assert (sum(DECK.values()), DECK["C"], sum(EDICT_COPIES.values())) == (94, 17, 22)
    assert list(EDICTS) == list(EDICT_COPIES) == sorted(EDICT_COPIES)


def test_the_first_deal_follows_from_the_generator_as_the_manual_says():
    generator = Generator(b"any seed")
    game = Cosmic(3, CosmicOptions(powers=["trader", "aura", "mind", "clone"]), generator)
    game.start()
    faces = sorted(DECK, key=lambda card: (0, int(card)) if card.isdigit() else (1, card))
    deck = generator.dice("hand 1 deal").shuffled(card for card in faces for _ in range(DECK[card]))
    powers = generator.dice("powers").shuffled(["aura", "clone", "mind", "trader"])
    for place, seat in enumerate(game.position()["seats"]):
        assert (sorted(seat["hand"]), seat["power"]) == (sorted(deck[place:24:3]), powers[place])
    assert game.position()["deck"] == deck[24:]


@pytest.mark.parametrize(
    ("power", "moves", "reason"),
    [
        (
            "macron",
            "goto bet1; p1 check; p2 bet 2; p3 call; p1 raise 8",
            "Macron cannot raise before the draw.",
        ),
        ("none", "goto showdown; p1 edict rebirth", "Rebirth is played in steps 1 to 4; this is step 5."),
        ("aura", "p1 power aura", "Aura is played in interval; this is opening."),
        ("mutant", "p1 power mutant 5", "Mutant is played in its own draw; this is opening."),
        ("macron", "p1 power macron", "Macron is never played. Before the draw each of its chips counts"),
        ("aura", "p1 power trader p2", "p1 does not have the power Trader."),
        ("none", "p1 edict keeper", "p1 does not hold Keeper."),
        ("trader", "p1 power trader p1", "The target is another seat in the hand."),
        ("trader", "p1 power trader p2; p1 power trader p3", "Trader is used once a hand."),
        ("philanthropist", "p1 philanthropist p2 5; p1 philanthropist p3 7", "gives once in each step."),
        ("chronos", "goto showdown; p1 power chronos 5", "Chronos repeats its draw, and it drew nothing."),
        (
            "chronos",
            "goto draw; p1 draw 5 7; goto showdown; p1 chronos 10",
            "as many of its cards as it drew",
        ),
        ("magnet", "goto interval; p1 power magnet p2 stay", "in bet1 only, to stay."),
        ("magnet", "goto bet1; p1 magnet p2 stay; p1 check; p2 fold", "Magnet forbids p2 to fold"),
        ("sniveler", "p1 power sniveler 5", "for a card that it lacks"),
        ("sniveler", "p1 power sniveler money", "a bet that it cannot cover"),
        (
            "clone",
            "goto bet1; p1 bet 2; p2 fold; p3 fold; p1 clone 5",
            "its own final five, and there is none.",
        ),
        ("none", "goto show; p1 edict sanity", "Sanity is played in steps 1 to 4; this is step 5."),
        ("none", "goto show; p2 edict cosmic-zap p1", "cannot be played now. Each seat is picking its five."),
        ("none", "goto show; p1 show 5 7", "A seat shows five of its cards"),
        ("none", "p1 edict plague p2; p2 discard 4", "The edict is missing"),
        ("none", "goto bet1; p1 bet 1", "A bet is at least 2"),
        ("none", "goto bet1; p1 bet 100", "at most what the seat has. The amount must be from 2 to 99"),
        ("none", "goto bet1; p1 call", "p1 has nothing to call"),
        ("none", "goto bet1; p1 raise 4", "There is no bet to raise"),
        ("none", "goto bet1; p1 bet 4; p2 check", "p2 cannot check: it faces a bet of 4."),
        ("none", "goto bet1; p1 bet 4; p2 bet 8", "to go higher is to raise."),
        ("none", "goto bet1; p1 bet 99; p2 raise 99", "no more than it takes to call."),
        ("symbiote", "goto bet1; p1 check; p2 bet 99; p3 fold; p1 raise 199", "no other seat has the chips"),
        ("none", "goto bet1; p1 pass", "p1 cannot pass now. It is its turn to bet."),
        ("none", "p1 bet 2", "p1 cannot bet now. In a window a seat passes"),
    ],
)
def test_an_illegal_move_names_the_rule(power, moves, reason):
    with pytest.raises(IllegalMove, match=f"^Move {len(moves.split(';'))}, .*{re.escape(reason)}"):
        played(moves, power)


def test_a_reaction_takes_only_a_zap_on_the_seat_that_declared():
    game = played(power="trader").game
    game.apply("p1", "Trader p3")
    assert {seat: turn.kind for seat, turn in game.waiting.items()} == {"p2": "reaction", "p3": "reaction"}
    assert game.view(None)["pending"] == [
        {"seat": "p1", "kind": "power", "name": "trader", "targets": ["p3"], "text": "power trader p3"}
    ]
    with pytest.raises(IllegalMove, match="zaps the seat that declared"):
        game.check("p2", "Cosmic Zap p3")
    game.apply("p2", "Cosmic Zap p1")
    with pytest.raises(IllegalMove, match="Only Unzap answers Cosmic Zap"):
        game.check("p1", "edict rebirth")


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("holds 8", "yes"),
        ("holds 8 2", "yes"),
        ("holds 8 3", "no"),
        ("holds compromise", "no"),
        ("holds cosmic zap", "yes"),
        ("holds edict", "yes"),
        ("holds edict 2", "no"),
        ("holds attack 7", "yes"),
        ("holds attack 8", "no"),
        ("above 15", "yes"),
        ("above 16", "no"),
        ("makes high card", "yes"),
        ("makes pair", "yes"),
        ("makes two pair", "no"),
    ],
)
def test_seeker_is_answered_truly(question, answer):
    story = played(f"p1 power seeker p2 {question}", "seeker").happenings
    assert [each.word for each in story if each.kind == "answered"] == [answer]


def test_no_play_is_legal_after_200_in_a_hand():
    wipes = {
        "options": {"deck": {"warp-break": 100, "rebirth": 100, "mobius-tubes": 100}},
        "powers": ["none"] * 8,
    }
    hands = [" ".join([card] * 34) for card in ("warp-break", "rebirth", "mobius-tubes") for _ in range(2)]
    lines = [f"p{place} edict {card}" for place, hand in enumerate(hands, 1) for card in hand.split()]
    replay = played("; ".join(lines[:200]), hands=hands, seats=8, **wipes)
    with pytest.raises(IllegalMove, match="No more than 200 plays"):
        replay.play(lines[200])


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"options": {"max_bet": 3, "min_bet": 4}}, "max_bet must be at least min_bet"),
        ({"options": {"chips": 0}}, "'chips' is wrong"),
        ({"options": {"hands": 10_001}}, "'hands' is wrong"),
        ({"options": {"powers": ["tarder"]}}, "Did you mean 'trader'?"),
        ({"options": {"powers": ["aura", "aura", "mind"]}}, "aura is listed twice"),
        ({"options": {"powers": ["aura", "mind"]}}, "3 seats need 3 powers or none, not 2."),
        ({"options": {"deck": {"2": 30}}}, "'2' is not a card"),
        ({"options": {"deck": {"6": 23}}}, "at least 24 cards, not 23."),
        ({"powers": ["tarder"]}, "Did you mean 'trader'?"),
        ({"chips": [1, 2, 3, 4]}, "'chips' lists 4 seats, but the table has 3."),
        ({"chips": [5, 0, 0]}, "At least two seats must have chips."),
        ({"deck": "40 40"}, "lists 2 of 40, but the deck has 1."),
        ({"deck": "money"}, "lists 1 of money, but the deck has 0."),
        ({"dealer": "p4"}, "is not a seat at this table"),
        ({"hand_number": 13}, "no hand 13 in a game of 12"),
    ],
)
def test_a_bad_option_or_set_up_is_named(keys, reason):
    with pytest.raises(BadSetup, match=re.escape(reason)):
        played(**keys)


def test_a_move_too_long_to_be_stored_as_a_line_is_refused():
    hands = ["emotion-control\n" * 70, "", ""]
    game = played("goto draw", hands=hands, options={"deck": {"emotion-control": 100}}).game
    longest = game.check("p1", Move("draw", {"cards": ("emotion-control",) * 62}))
    assert game.check("p1", longest.text) == longest
    with pytest.raises(IllegalMove, match="name fewer cards"):
        game.check("p1", Move("draw", {"cards": ("emotion-control",) * 63}))


def test_each_hand_ends_with_a_result_and_the_last_names_the_winners():
    replay = played(
        "goto bet1; p1 bet 4; p2 call; p3 call; goto show; p1 show 5 7 10 C plague; goto end",
        options={"hands": 1},
    )
    (result,) = replay.results
    assert (result["hand"], result["chips"], result["winners"]) == (
        1,
        {"p1": 97, "p2": 95, "p3": 108},
        ["p3"],
    )
    assert result["settlement"]["pots"] == [
        {
            "amount": 15,
            "eligible": ["p1", "p2", "p3"],
            "claims": [{"seat": "p1", "amount": 2}],
            "winners": ["p3"],
        }
    ]
    assert [(each["rule"], each["seat"], each["amount"]) for each in result["settlement"]["payments"]] == [
        ("compromise", "p1", 2),
        ("best-five", "p3", 13),
    ]
    assert replay.happenings[-1].text == "p3 wins with 108 chips."


def test_a_levy_by_default_goes_round_one_chip_at_a_time():
    random = Random(0)
    for _ in range(300):
        caps = {seat: random.randint(0, 9) for seat in "abcde"}
        laps = [seat for lap in range(9) for seat in caps if lap < caps[seat]]
        chips = random.randint(0, len(laps))
        assert in_rotation(chips, caps) == {seat: laps[:chips].count(seat) for seat in caps}


def test_a_copy_made_between_any_two_moves_plays_on_alike():
    for seed in range(0, 325, 110):
        game, copy = new_game(seed, hands=2), new_game(seed, hands=2)
        for seat, move in turns(game, Random(seed)):
            assert game.play(seat, move) == copy.apply(seat, move.text)
            copy = pickle.loads(pickle.dumps(copy))
            assert (copy.position(), copy.view(seat), copy.waiting) == (
                game.position(),
                game.view(seat),
                game.waiting,
            )


def test_a_copy_does_not_grow_with_the_hands_played():
    keys = {"game": "cosmic", "seats": 4, "options": {"hands": 1000, "chips": 10_000}}
    replay = play_scenario(tomli_w.dumps(keys | {"moves": ["goto next"]}))
    early = len(pickle.dumps(replay.game))
    replay.play(*["goto next"] * 200)
    assert replay.game.hand == 202
    assert len(pickle.dumps(replay.game)) < early * 1.2


def test_any_hand_can_be_written_out_as_a_scenario_that_plays_the_same():
    written = set()
    for seed in range(0, 325, 10):
        game = new_game(seed, hands=4)
        game = type(game)(len(game.seats), game.options, Generator(seed.to_bytes(32)))
        game.start()
        replay = None
        for seat, move in turns(game, Random(seed)):
            if replay is None:
                keys = {"game": "cosmic", "generator": game.generator.seed.hex(), **game.opening()}
                replay = Replay(read_scenario(tomli_w.dumps(keys)))
                written |= keys.keys()
            step = game.play(seat, move)
            assert replay.game.apply(seat, move.text) == step
            assert replay.game.position() == game.position()
            replay = None if step.result else replay
    assert {"incarnations", "givers"} <= written


def test_the_glossary_has_every_power_and_edict_with_its_steps():
    terms = {term.name: term for term in Cosmic.glossary}
    assert list(terms) == [*POWERS, *EDICTS]
    assert terms["rebirth"][1:] == (
        "edict",
        "Rebirth",
        "In steps 1 to 4. The player's stake returns to its stack.",
    )
