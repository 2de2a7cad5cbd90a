"""The game in docs/adding-a-game.md, as it is printed there."""

import json
import re
import sys
import tomllib

import pytest

from facedown.engine.scenario import play_scenario
from tests.support.commands import facedown, saved
from tests.support.plugins import EXAMPLE
from tests.support.scribe import Scribe

GUIDE = (EXAMPLE.parents[1] / "docs/adding-a-game.md").read_text()


@pytest.fixture
def kuhn(site):
    project, rules = (re.search(f"```{kind}\n(.*?)```", GUIDE, re.DOTALL)[1] for kind in ("toml", "python"))
    (site.folder / "kuhn.py").write_text(rules)
    site.install("kuhn", tomllib.loads(project)["project"]["entry-points"]["facedown.games"])
    yield
    del sys.modules["kuhn"]


@pytest.mark.parametrize(
    ("moves", "scores"),
    [
        (["p1 check", "p2 check"], [-1, 1]),
        (["p1 bet", "p2 call"], [-2, 2]),
        (["p1 bet", "p2 fold"], [1, -1]),
        (["p1 check", "p2 bet", "p1 fold"], [-1, 1]),
        (["p1 check", "p2 bet", "p1 call"], [-2, 2]),
    ],
)
def test_every_line_of_play_pays_as_the_rules_say(kuhn, moves, scores):
    replay = play_scenario(f'game = "kuhn"\nhands = ["J", "K"]\nmoves = {moves}')
    assert [each.score for each in replay.game.final_places(replay.results[0])] == scores


def test_it_is_simulated_and_audited(kuhn, tmp_path):
    assert "score" in facedown("simulate", "kuhn", "--games", 10).stdout
    record = saved(tmp_path, "game.jsonl", Scribe("kuhn", seats=2).play_out().record)
    finding = json.loads(facedown("audit", record, "--json").stdout)
    assert finding["status"] == "passed" and sum(each["score"] for each in finding["outcome"]["places"]) == 0
