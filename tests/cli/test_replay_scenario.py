"""`facedown replay` on scenario files."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from facedown.cli.replay_scenario import replay_scenario
from facedown.engine.scenario import play_scenario

EXAMPLES = Path(__file__).parents[2] / "examples" / "scenarios"
BLUFF = EXAMPLES / "cockroach-bluff.toml"
TABLE = 'game = "cockroach"\nhands = ["K 7", "2 3", "4 5"]\n'


def facedown_replay(*arguments: object) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "facedown.cli", "replay", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_json_is_the_final_position():
    done = facedown_replay(BLUFF, "--json")
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout) == {
        "over": False,
        "waiting": ["p2"],
        "loser": None,
        "token": "p2",
        "card": None,
        "seats": [
            {"hand": ["7", "7"], "face_up": []},
            {"hand": ["2", "3", "Q"], "face_up": ["K"]},
            {"hand": ["4", "5", "A"], "face_up": []},
        ],
    }


def test_an_illegal_move_exits_with_1_after_the_story_so_far(tmp_path):
    file = tmp_path / "illegal.toml"
    file.write_text(TABLE + 'moves = ["p1 offer p2 K as 7", "p2 pass p3 as 7"]', encoding="utf-16")
    done = facedown_replay(file, "--as", "p3")
    assert done.returncode == 1
    assert done.stdout.splitlines() == ["  (p3 only) p3 is dealt 4 5.", 'p1 tells p2 "7".']
    assert done.stderr == "Move 2, 'p2 pass p3 as 7': p2 must peek at the card before it can pass it on.\n"


def test_a_missing_file_exits_with_2(tmp_path):
    done = facedown_replay(tmp_path / "absent.toml")
    assert (done.returncode, done.stdout) == (2, "")
    assert "absent.toml" in done.stderr


def test_the_story_has_every_secret_unless_a_seat_is_named(capsys):
    replay_scenario(BLUFF.read_bytes(), None, False)
    whole = capsys.readouterr().out
    replay_scenario(BLUFF.read_bytes(), "P3", False)
    seen = capsys.readouterr().out
    assert whole.count("The card is K.") == 2
    assert "p1 is dealt 7 7 K" in whole
    assert [line for line in seen.splitlines() if "K" in line] == ["It is K: p2 takes it."]
    assert seen.endswith("The table waits for p2.\n")


def test_json_for_one_seat_hides_the_other_hands_and_the_travelling_card(capsys):
    replay_scenario(f'{TABLE}moves = ["p1 offer p2 K as 2"]'.encode(), "p2", True)
    position = json.loads(capsys.readouterr().out)
    assert [seat["hand"] for seat in position["seats"]] == [["?"], ["2", "3"], ["?", "?"]]
    assert (position["card"], position["loser"], position["waiting"]) == (None, None, ["p2"])


@pytest.mark.parametrize(
    ("keys", "viewer", "status", "quoted"),
    [
        (r'"\u001b[31m[bold]" = 1', None, 2, r"'\x1b[31m[bold]'"),
        (r'moves = ["p1 \u001b]0;x\u0007 [red]"]', None, 1, r"'p1 \x1b]0;x\x07 [red]'"),
        ("", "p9", 2, "from p1 to p3, not 'p9'"),
    ],
)
def test_a_refusal_has_its_status_and_text_stays_text(capsys, keys, viewer, status, quoted):
    with pytest.raises(SystemExit) as stop:
        replay_scenario((TABLE + keys).encode(), viewer, True)
    out, err = capsys.readouterr()
    assert (stop.value.code, out) == (status, "")
    assert quoted in err
    assert err.strip().isprintable()


def test_the_boxed_example_ends_as_it_says():
    assert play_scenario((EXAMPLES / "cockroach-fourth-rat.toml").read_bytes()).position()["loser"] == "p1"


def test_the_cosmic_example_ends_as_it_says():
    position = play_scenario((EXAMPLES / "cosmic-zapped-trader.toml").read_bytes()).position()
    # Three antes and two bets of 10 go to p2.
    assert (position["over"], [seat["chips"] for seat in position["seats"]]) == (True, [89, 112, 39])
