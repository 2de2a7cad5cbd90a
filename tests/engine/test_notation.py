"""Moves as text and as data, on a made-up prompt that has every kind of slot."""

import re
from random import Random

import pytest

from facedown.engine import (
    Choice,
    IllegalMove,
    LegalMove,
    Lexicon,
    Move,
    Pick,
    Prompt,
    Range,
    Split,
    UnreadableMove,
)
from facedown.engine.notation import pattern
from facedown.engine.sampling import fill
from tests.engine.tables import Table

HAND = ("4", "4", "10", "C", "cosmic-zap")
CHOICES = (
    Choice("fold"),
    Choice("raise", (Range("amount", 4, 96, rule="A raise adds at least the last bet"),)),
    Choice(
        "draw", (Pick("cards", "card", HAND, 0, 5), Pick("take", "card", ("7", "7"), 0, 2, "cards", "take"))
    ),
    Choice("discard", (Pick("attack", "card", ("4", "10")), Pick("edict", "card", ("cosmic-zap",)))),
    Choice("levy", (Split("shares", 9, {"p2": 5, "p3": 20, "p4": 1}),)),
    Choice(
        "power seeker", (Pick("target", "seat", ("p2",)), Pick("ask", "word", ("above",)), Range("n", 0, 40))
    ),
    Choice(
        "power seeker",
        (
            Pick("target", "seat", ("p2",)),
            Pick("ask", "word", ("makes",)),
            Pick("rank", "word", ("three-of-a-kind",)),
        ),
    ),
)
LEXICON = Lexicon(
    [*(choice.verb for choice in CHOICES), "check"],
    [*HAND, "7", "above", "makes", "three-of-a-kind"],
    {"t": "10", "compromise": "C"},
)
PROMPT = Prompt(1, "p1", "turn", CHOICES, Move("fold"))


def read(text: str) -> LegalMove:
    verb, words = LEXICON.verb(text)
    return PROMPT.check(Move(verb), (LEXICON, words))


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("  FOLD\t", "fold"),
        ("raise to 10", "raise 10"),
        ("draw", "draw"),
        ("Draw Cosmic Zap, compromise,T  4", "draw 4 10 C cosmic-zap"),
        ("draw 4 4 take 7 7", "draw 4 4 take 7 7"),
        ("draw 4 take", "draw 4"),
        ("discard cosmic zap 10", "discard 10 cosmic-zap"),
        ("levy p3 4, p4 0, p2 5", "levy p2 5 p3 4"),
        ("seeker P2 above 12", "power seeker p2 above 12"),
        ("power seeker p2 makes Three of a Kind", "power seeker p2 makes three-of-a-kind"),
    ],
)
def test_moves_are_read_as_typed_and_written_in_one_spelling(typed, written):
    assert read(typed).text == written


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("", "The move is empty."),
        ("rase 10", "'rase' is not a move of this game. Did you mean 'raise'?"),
        ("power seker p2", "Did you mean 'power seeker'?"),
        ("draw compromize", "'compromize' is not a card. Did you mean 'compromise'?"),
        ("raise", "The amount is missing. Write: raise N"),
        ("raise 1.5", "'1.5' is not a whole number."),
        ("raise " + "9" * 900, "is not a whole number."),
        ("fold now", "'now' is one word too many. Write: fold"),
        ("levy p2 5 p2 4", "p2 is named twice."),
        ("levy bob 9", "'bob' is not a seat"),
        ("seeker p2 makes flush", "'flush' is not a rank."),
        ("draw " + "4 " * 600, "at most 1000 characters"),
        ("\x1b[2j", r"'\x1b[2j' is not a move"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_is_named(typed, message):
    with pytest.raises(UnreadableMove, match=re.escape(message)):
        read(typed)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("check", "p1 cannot check now. On offer: fold, raise, draw, discard, levy, power seeker."),
        ("raise 3", "A raise adds at least the last bet. The amount must be from 4 to 96, not 3."),
        ("raise 97", "not 97"),
        ("draw 7", "'7' is not among 4 10 C cosmic-zap."),
        ("draw 4 4 4", "4 is named 3 times, but can be named only 2."),
        ("draw 4 take 7 7", "for 'take', not 2."),
        ("levy p2 6 p3 3", "The share of p2 must be from 0 to 5, not 6."),
        ("levy p2 -1 p3 10", "not -1"),
        ("levy p3 8", "The shares must add up to 9, not 8."),
        ("levy p1 9", "'p1' is not among p2 p3 p4."),
        ("seeker p2 above 41", "from 0 to 40, not 41."),
    ],
)
def test_what_breaks_a_rule_is_told_apart_from_what_cannot_be_read(typed, message):
    with pytest.raises(IllegalMove, match=re.escape(message)) as refusal:
        read(typed)
    assert not isinstance(refusal.value, UnreadableMove)


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (Move("raise"), "The amount must be a number"),
        (Move("raise", {"amount": ("10",)}), "The amount must be a number"),
        (Move("raise", {"amount": True}), "The amount must be a number"),
        (Move("draw", {"cards": 4}), "The cards must be picked from"),
        (Move("levy", {"shares": 9}), "must name seats"),
        (Move("fold", {"amount": 4}), "'fold' has no slot named 'amount'"),
    ],
)
def test_a_structured_move_of_the_wrong_shape_is_refused(move, message):
    with pytest.raises(UnreadableMove, match=message):
        PROMPT.check(move)


def test_patterns():
    assert [pattern(choice) for choice in CHOICES[1:6]] == [
        "raise N",
        "draw [CARDS] [take CARDS]",
        "discard CARD CARD",
        "levy SEAT N ...",
        "power seeker SEAT above N",
    ]


def test_random_filling_reaches_every_legal_move_and_no_other():
    below = Random(0).randrange
    levies = {PROMPT.check(fill(CHOICES[4], below)).text for _ in range(500)}
    assert len(levies) == 6 * 2  # p2 pays 0 to 5 and p4 pays 0 or 1; p3 pays the rest
    draws = {PROMPT.check(fill(CHOICES[2], below)).text for _ in range(3000)}
    assert len(draws) == 1 + 4 * 2 + 19 * 3  # 24 sets of discards: none, 4 of one card, 19 of more


@pytest.mark.parametrize(
    ("claim", "rank"), [("king", "K"), ("T", "10"), ("ten", "10"), ("a", "A"), ("Seven", "7")]
)
def test_cockroach_ranks_may_be_spelled_out(claim, rank):
    game = Table("cockroach", 3).started(0)
    card = game.view("p1")["hand"][0]
    assert game.check("p1", f"Offer to P3 {card} AS {claim}").text == f"offer p3 {card} as {rank}"


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        ("offer p2 as 7", "The card is missing"),
        ("offer p2 {} 7", "Expected 'as', not '7'"),
        ("offer p2 {}", "The claim is missing"),
    ],
)
def test_an_incomplete_offer_is_shown_its_pattern(typed, fault):
    game = Table("cockroach", 3).started(0)
    with pytest.raises(UnreadableMove, match=f"{fault}. Write: offer SEAT CARD as CLAIM"):
        game.check("p1", typed.format(game.view("p1")["hand"][0]))
