"""`facedown simulate`, and the matches that it plays."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from facedown.bots import MEMORY, Situation
from facedown.bots.match import Match, play
from facedown.cli.simulate import command

HERE = "tests.bots.test_simulate"
asked: list[Situation] = []


def spy(situation: Situation):
    asked.append(situation)
    return situation.prompt.default


def cheat(situation: Situation):
    return "accept"


def mute(situation: Situation):
    return None


def broken(situation: Situation):
    return situation.view["\x1b[31m"]


def simulate(line: str):
    app = typer.Typer()
    app.command()(command)
    return CliRunner().invoke(app, ["--jobs", "1", *line.split()])


def simulate_in(folder: Path, line: str) -> subprocess.CompletedProcess[str]:
    """As a process of its own. With -P, only the command itself can put the folder on the path."""
    words = [sys.executable, "-P", "-m", "facedown.cli", "simulate", *line.split()]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)


def test_the_result_depends_on_the_seed_and_not_on_the_number_of_processes(tmp_path):
    line = "cosmic --games 25 -o hands=2 --bots strong,strong,random --json"
    apart = simulate_in(tmp_path, f"{line} --seed 7 --jobs 2")
    assert (apart.returncode, apart.stderr) == (0, "")
    assert apart.stdout == simulate(f"{line} --seed 7").stdout
    assert json.loads(apart.stdout)["powers"] != json.loads(simulate(f"{line} --seed 8").stdout)["powers"]


def test_a_users_bot_is_loaded_from_the_current_folder_by_every_process(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def doubter(situation):\n"
        "    return 'reject' if situation.prompt.offers('reject') else situation.prompt.default\n"
    )
    done = simulate_in(tmp_path, "cockroach --games 40 --seats 3 --bots mine:doubter,random --jobs 2 --json")
    result = json.loads(done.stdout)
    assert result["lineup"] == ["mine:doubter", "random", "random"]
    assert [row["name"] for row in result["bots"]] == [
        "mine:doubter",
        "random",
    ]  # random claims are mostly lies


def test_the_bots_move_on_by_one_seat_every_game():
    match = Match("cockroach", ("strong", "random", "random"), {"losing_count": 2})
    places = [[each.bot for each in play(match, n).finishes].index("strong") for n in range(1, 5)]
    assert places == [0, 1, 2, 0]


def test_a_seat_counts_for_the_power_that_it_was_dealt():
    options = {"hands": 1, "powers": ["changeling", "seeker"], "deck": {"6": 8, "8": 8}}
    swapping, idle = (play(Match("cosmic", (bot, bot), options), 1) for bot in ("strong", "caller"))
    assert [each.power for each in swapping.finishes] == [each.power for each in idle.finishes]


def test_a_bot_is_told_only_what_its_seat_knows_and_no_more_than_it_can_remember():
    asked.clear()
    play(Match("cockroach", (f"{HERE}:spy", "random", "random"), {"losing_count": 8}), 1)
    assert {each.audience for situation in asked for each in situation.happenings} == {None, ("p1",)}
    assert MEMORY / 2 < max(len(situation.happenings) for situation in asked) <= MEMORY
    assert asked[0].options["deck"] == "standard"
    assert asked[0].happenings[0].kind == "dealt" != asked[-1].happenings[0].kind


def test_presets_and_options_reach_the_game():
    result = json.loads(
        simulate("cockroach --games 2 --preset boxed -o losing-count=2 -o lead=clockwise --json").stdout
    )
    assert result["options"] == {
        "deck": "creatures",
        "lead": "clockwise",
        "empty_hand": "lose",
        "losing_count": 2,
    }
    assert (result["measure"], result["bots"][0]["rate"]["mean"]) == ("loses", 0.25)


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("bridge", 2, "no game 'bridge'"),
        ("cockroach --seats 99999999999", 2, "takes 3 to 12 seats"),
        ("cockroach --bots strng", 2, "Did you mean 'strong'?"),
        ("cockroach --seats 3 --bots random,random,random,random", 2, "4 bots, but there are 3 seats"),
        ("cockroach --bots absent_module:bot", 2, "No module named 'absent_module'"),
        (f"cockroach --bots {HERE}:HERE", 2, "is not a function"),
        ("cockroach -o deck", 2, "NAME=VALUE"),
        ("cockroach -o deck=tarot", 2, "The option 'deck' is wrong"),
        ("cockroach --plot result.txt", 2, "must end in one of .svg, .png, .pdf"),
        ("cockroach --plot absent/result.svg", 2, "there is no folder absent"),
        (f"cockroach --bots {HERE}:cheat", 1, "at p1 played 'accept': No card is on offer"),
        (f"cockroach --bots {HERE}:mute", 1, "returned None"),
        (f"cockroach --bots {HERE}:broken", 1, rf"raised KeyError('\x1b[31m') at {__file__}:"),
    ],
)
def test_a_fault_is_named(line, status, message):
    done = simulate(line)
    assert (done.exit_code, done.stdout) == (status, "")
    assert message in done.stderr


def test_each_power_is_in_the_table_and_in_the_plot(tmp_path):
    powers, plot = ["aura", "mind", "symbiote"], tmp_path / "powers.svg"
    # With no ante, seats that never bet keep their chips, so Symbiote's double stack always wins.
    options = "-o hands=1 -o ante=0 -o powers=" + json.dumps(powers, separators=(",", ":"))
    done = simulate(f"cosmic --games 6 --seats 3 --bots caller {options} --plot {plot}")
    rows = [line.split() for line in done.stdout.splitlines()]
    assert ["symbiote", "6", "100.0%", "61.0%", "to", "100.0%", "200", "200", "to", "200"] in rows
    assert ["aura", "6", "0.0%", "0.0%", "to", "39.0%", "100", "100", "to", "100"] in rows
    assert all(f">{power}<" in plot.read_text() for power in powers)


def test_a_plot_without_matplotlib_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.delitem(sys.modules, "facedown.bots.plot", raising=False)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    done = simulate(f"cockroach --plot {tmp_path / 'result.svg'}")
    assert done.exit_code == 2
    assert "pip install matplotlib" in done.stderr
