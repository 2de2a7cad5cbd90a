"""`facedown check-game`, as a game's author runs it."""

import subprocess
import sys

import pytest

LEAKY = """
from liars_dice import LiarsDice

class Leaky(LiarsDice):
    name = "leaky"

    def public_view(self):
        return {**super().public_view(), "sum": sum(int(die) for cup in self.cups.values() for die in cup)}
"""


def facedown(*arguments):
    return subprocess.run([sys.executable, "-m", "facedown.cli", *arguments], capture_output=True, text=True)


def test_a_leak_exits_with_1_and_prints_a_scenario_that_replays(site, tmp_path):
    (site.folder / "leaky.py").write_text(LEAKY)
    site.install("leaky", {"leaky": "leaky:Leaky"})
    done = facedown("check-game", "leaky", "--games", "2", "--seats", "2")
    assert done.returncode == 1 and "A leak to" in done.stdout and "sum is" in done.stdout
    (file := tmp_path / "leak.toml").write_text(done.stdout.split("\n\n")[1])
    assert facedown("replay", str(file)).returncode == 0


def test_a_sound_game_exits_with_0(liars_dice):
    done = facedown("check-game", "liars-dice", "--games", "2", "-o", "dice=2")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Liar's Dice passes.")


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["broken"], 1, "cannot be loaded"),
        (["bridge"], 2, "There is no game 'bridge'"),
        (["cockroach", "--seats", "0"], 2, "3 to 12 seats"),
    ],
)
def test_what_cannot_be_checked_is_named(site, arguments, status, words):
    site.install("broken", {"broken": "no_such_module:Game"})
    done = facedown("check-game", *arguments)
    assert done.returncode == status and words in done.stderr
