"""Scenario files: what is read, what is refused, and how their lines are played."""

import hashlib
import re

import pytest

from facedown.engine import BadSetup, IllegalMove, scenario
from facedown.engine.scenario import play_scenario
from facedown.engine.scenario_file import LARGEST_FILE, read_scenario

BLUFF = """# Qui a l'écu?
game = "cockroach"
hands = ["K 7", "2 3", "4 5"]
moves = [
  "p1 offer p2 K as 7",
  "p2 reject",
]
"""
THREE = 'game = "cockroach"\nseats = 3\n'


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"], ids=["lf", "crlf", "cr"])
@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["bare", "bom"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, mark, newline):
    position = play_scenario((mark + BLUFF.replace("\n", newline)).encode(encoding)).position()
    assert position["seats"][0] == {"hand": ["7"], "face_up": ["K"]}
    assert position["waiting"] == ["p2"]


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("", "must name its game"),
        ("game = 3", "must name its game"),
        ('gmae = "cockroach"', "'gmae' is not a known key. Did you mean 'game'?"),
        ('game = "bridge"', "no game 'bridge'"),
        ('game = "cockroach"', "must list 'hands', or give the number of 'seats'"),
        ('game = "cockroach"\nseats = 2', "takes 3 to 12 seats, not 2"),
        ('game = "cockroach"\nseats = "3"', "The key 'seats' is wrong"),
        (THREE + "move = []", "'move' is not a known key. Did you mean 'moves'?"),
        (THREE + "faceup = []", "Did you mean 'face_up'?"),
        (THREE + "chips = [1, 2, 3]", "'chips' is not a known key"),
        (THREE + 'lead = "taker"', "'lead' is an option"),
        (THREE + "options = { leed = 1 }", "'leed' is not a known option. Did you mean 'lead'?"),
        (THREE + "[options]\nmoves = []", "'moves' is not a known option"),
        (THREE + 'preset = "tin"', "no preset 'tin'"),
        (THREE + "moves = [1]", "The key 'moves.0' is wrong"),
        (THREE + "rules = 99", "not 99"),
        (THREE + 'generator = "abc"', "64 hexadecimal digits"),
        (THREE + f'seed = "x"\ngenerator = "{"0" * 64}"', "not both"),
        (THREE + 'hands = ["kng"]', "'kng' is not a card. Did you mean 'king'?"),
        (THREE + 'hands = ["K", "2", "3", "4"]', "'hands' lists 4 seats, but the table has 3"),
        (THREE + 'hands = ["joker"]', "1 of joker, but the standard deck has 0"),
        (THREE + 'hands = ["K K K K K K"]\nface_up = ["K K K"]', "9 of K, but the standard deck has 8"),
        (THREE + 'face_up = ["", "K K K K"]', "p2 has already lost"),
        (THREE + "seed\xa0= 1", r"(at line 3, column 5). The line: 'seed\xa0= 1'"),
        (BLUFF.encode("cp1252"), "Line 1 is not UTF-8 text"),
        (BLUFF.encode("utf-16")[:-1], "Line 7 is not UTF-16-LE text"),
        (b"\xef\xbb\xbf\n\n\xe9", "Line 3 is not UTF-8 text"),
        (BLUFF.encode("utf-32")[:-1], "Line 7 is not UTF-32-LE text"),
        (THREE + "\0", "not text"),
        (THREE + "#" * LARGEST_FILE, "at most 1,048,576 bytes"),
        (THREE + "moves = " + "[" * 100_000, "nested too deeply"),
        (THREE + "options = " + "{a=" * 100_000, "nested too deeply"),
        (THREE + "a." * 100_000 + "a = 1", "nested too deeply"),
        (THREE + '"a".' * 100_000 + "a = 1", "nested too deeply"),
        (THREE + "rules = " + "9" * 5000, "more than 100 characters"),
        (THREE + "rules = 0x" + "f" * 5000, "more than 100 characters"),
    ],
    ids=lambda value: ascii(value[-24:]),
)
def test_a_bad_file_is_refused_with_its_cause(file, message):
    with pytest.raises(BadSetup, match=re.escape(message)):
        play_scenario(file)


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_brackets_and_dots_in_strings_and_comments_are_not_nesting(quote):
    noise = "[{." * 50 + "x" * 200
    file = f"{THREE}seed = {quote}{noise}{quote} # it's {noise}"
    assert read_scenario(file).generator.seed == hashlib.sha256(noise.encode()).digest()


def test_what_is_left_open_is_dealt_from_the_seed():
    def hands(keys: str) -> list[list[str]]:
        return [seat["hand"] for seat in play_scenario(THREE + keys).position()["seats"]]

    exact = hashlib.sha256(b"7").hexdigest()
    assert hands('seed = "7"') == hands("seed = 7") == hands(f'generator = "{exact}"') != hands("")
    assert hands("") == hands('seed = ""')
    assert [len(hand) for hand in hands('hands = ["K"]\nface_up = ["2 2"]')] == [1, 51, 50]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("offer p2 K as 7", "A line begins with a seat such as p1, 'all' or 'goto', not 'offer'."),
        ("", "A line begins with a seat"),
        ("p4 accept", "There is no p4: the seats are p1 to p3."),
        ("p2", "The move is empty."),
        ("all accept", "All seats can only pass together."),
        ("all pass", "No card is on offer"),
        ("goto ned", "'ned' is not a place to go. Did you mean 'end'?"),
    ],
)
def test_a_bad_line_is_refused_with_its_number_and_text(line, message):
    replay = play_scenario(BLUFF)
    with pytest.raises(IllegalMove, match=re.escape(f"Move 3, '{line}': {message}")):
        replay.play(line)


def test_goto_end_plays_defaults_until_the_game_is_over():
    replay = play_scenario(THREE + 'moves = ["Goto End", "goto end", "goto next"]')
    assert replay.position()["over"]
    assert {each.kind for each in replay.happenings} == {
        "dealt",
        "offered",
        "saw",
        "accepted",
        "took",
        "game-over",
    }
    with pytest.raises(IllegalMove, match="The game is over"):
        replay.play("all pass")


def test_a_goto_is_cut_short_at_the_limit(monkeypatch):
    monkeypatch.setattr(scenario, "MOST_MOVES", 5)
    with pytest.raises(IllegalMove, match="Move 1, 'goto end': A scenario plays at most 5 moves"):
        play_scenario(THREE + 'moves = ["goto end"]')
