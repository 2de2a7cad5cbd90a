"""The offline commands, with a plug-in's game and without it."""

import json
import subprocess
import sys
from copy import deepcopy

import pytest

from facedown.engine.games import GAMES
from tests.support.commands import facedown, saved
from tests.support.plugins import EXAMPLE, without
from tests.support.scribe import Scribe, json_lines, verdict_of

OWN = "tests.plugins.games"


@pytest.fixture
def scribe(liars_dice):
    return Scribe("liars-dice", options={"dice": 2}).play_out()


@pytest.fixture
def record(scribe, tmp_path):
    return saved(tmp_path, "game.jsonl", scribe.record)


def test_the_example_s_own_tests_pass(liars_dice):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-c", "pyproject.toml"]
    subprocess.run(command, cwd=EXAMPLE, check=True)


def test_the_audit_gives_the_outcome(scribe, record):
    places = json.loads(facedown("audit", record, "--json").stdout)["outcome"]["places"]
    [winner] = scribe.events[-1]["result"]["winners"]
    assert sorted(each["place"] for each in places) == [1, 2, 3] and {"seat": winner, "place": 1} in places


@pytest.mark.parametrize("command", ["audit", "replay"])
def test_without_the_game_a_command_says_which_to_install(record, command):
    with without("liars-dice"):
        result = facedown(command, record)
    assert result.exit_code == 2 and "'liars-dice', which is not installed here. Install" in result.output


def test_with_older_rules_the_audit_says_to_upgrade(scribe, tmp_path):
    events = scribe.events
    events[0]["action"]["rules"] = 2
    result = facedown("audit", saved(tmp_path, "newer.jsonl", scribe.forged(events)))
    assert result.exit_code == 2 and "Upgrade the package" in result.output


def test_rules_that_raise_fail_the_audit_and_name_no_card(record, monkeypatch):
    monkeypatch.setattr(GAMES["liars-dice"], "play", lambda *_: {}["a secret card"])
    result = facedown("audit", record)
    assert result.exit_code == 1 and "raise KeyError" in result.output and "secret" not in result.output


def test_any_round_is_replayed_and_becomes_a_scenario_with_the_same_story(scribe, record, tmp_path):
    told = facedown("replay", record, "--hand", 3).stdout
    scenario = saved(tmp_path, "round.toml", facedown("replay", record, "--hand", 3, "--scenario").stdout)
    retold = facedown("replay", scenario).stdout.partition("Round 4")[0].splitlines()

    assert "Ledger of hand 3:" in told and retold[0].startswith("Round 3")
    assert all(line.strip() in told for line in retold) and "loses a die" in "".join(retold)
    assert "p1 knows: hand" in facedown("replay", record, "--at", 9).stdout
    steps = [json.loads(line) for line in facedown("replay", record, "--json").stdout.splitlines()]
    assert all(seat["view"]["board"]["items"] for seat in steps[-1]["seats"])


def test_a_game_of_the_first_release_is_replayed_and_simulated(site, tmp_path):
    site.install("old", {"high-card": f"{OWN}:HighCard"})
    record = saved(tmp_path, "game.jsonl", Scribe("high-card").play_out().record)
    scenario = saved(tmp_path, "game.toml", facedown("replay", record, "--scenario").stdout)

    assert "Everyone knows: deck size 6" in facedown("replay", record, "--at", 7).stdout
    assert facedown("replay", scenario).stdout.splitlines()[0] in facedown("replay", record).stdout
    assert json.loads(facedown("replay", scenario, "--json", "--as", "p1").stdout)["over"]
    result = json.loads(facedown("simulate", "high-card", "--games", 5, "--json").stdout)
    assert (result["seats"], result["measure"]) == (3, "first")


def test_a_plug_in_s_bots_are_simulated_in_other_processes(liars_dice):
    arguments = "liars-dice", "--games", 20, "--seats", 2, "--bots", "odds,random", "--json"
    result = facedown("simulate", *arguments, "--jobs", 2).stdout
    assert result == facedown("simulate", *arguments, "--jobs", 1).stdout
    assert [bot["name"] for bot in json.loads(result)["bots"]] == ["odds", "random"]


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [("bad-play", 1, "the rules of bad-play raised KeyError"), ("bad-bots", 2, "cannot be loaded")],
)
def test_simulate_reports_a_broken_game(site, name, status, words):
    site.install("broken", {name: f"{OWN}:{name.replace('-', '_')}"})
    result = facedown("simulate", name, "--games", 1)
    assert result.exit_code == status and words in result.output


def own_cup(view):
    return next(each["pile"] for each in view["board"]["items"] if each.get("pile", {}).get("cards"))


CHANGES = {
    "view": (lambda update: update["view"]["other"].update(hand=["6", "6", "6"]), "failed"),
    "board": (lambda update: own_cup(update["view"])["cards"].append("6"), "failed"),
    "counter": (lambda update: update["view"]["board"]["items"][1].update(counter="7"), "failed"),
    "no view": (lambda update: update["view"].pop("other"), "failed"),
    "options": (lambda update: update["table"]["options"]["other"].update(dice=3), "failed"),
    "board's label": (lambda update: update["view"]["board"]["items"][0].update(label="Turn"), "passed"),
    "choice's help": (lambda update: update["prompt"]["choices"][0].update(help="Reworded."), "passed"),
}


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("change", CHANGES)
def test_a_receipt_holds_the_host_to_the_view_and_the_board_but_not_to_their_wording(scribe, change, version):
    noted = deepcopy(scribe.noted)
    noted[0]["version"] = version
    edit, status = CHANGES[change]
    edit(next(line["update"] for line in noted if "view" in line.get("update", ())))
    assert verdict_of(scribe.record, json_lines(noted)).status == status


def test_a_receipt_holds_the_host_to_the_outcome(scribe):
    scribe.noted[-1]["update"]["table"]["outcome"]["places"][0]["place"] += 1
    assert "other places" in scribe.judged()[0].summary


def test_a_receipt_from_a_client_that_knew_no_such_view_says_so(scribe):
    assert "not checked" not in scribe.judged()[1]
    for update in (line["update"] for line in scribe.noted if "update" in line):
        update.get("view", {}).clear()
        update.get("table", {}).get("options", {}).clear()
    verdict, summary = scribe.judged()
    assert verdict.status == "passed" and "did not know this game's views" in summary
