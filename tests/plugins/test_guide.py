"""The game in docs/adding-a-game.md, as it is printed there."""

import json
import re
import sys
import tomllib

import pytest

from facedown.engine.games import GAMES
from facedown.engine.scenario import play_scenario
from facedown.testing import check_game, findings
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


def test_it_passes_the_suite_with_twins_from_the_deal(kuhn):
    assert [each.check for each in check_game("kuhn") if each.status != "ok"] == ["secret-play"]


def test_a_leak_that_no_shuffle_of_the_hands_would_show_is_found(kuhn):
    class ShowsTheThirdCard(GAMES["kuhn"]):
        def public_view(self):
            return {**super().public_view(), "rest": [c for c in "JQK" if c not in self.cards.values()]}

    [found] = findings(ShowsTheThirdCard, checks=["secret-deal"])
    assert found.status == "FAILED" and "rest is" in found.text
    ShowsTheThirdCard.reveals = None
    [found] = findings(ShowsTheThirdCard, checks=["secret-deal"])
    assert "twins were set aside" in found.text


def test_it_is_simulated_and_audited(kuhn, tmp_path):
    assert "score" in facedown("simulate", "kuhn", "--games", 10).stdout
    record = saved(tmp_path, "game.jsonl", Scribe("kuhn", seats=2).play_out().record)
    finding = json.loads(facedown("audit", record, "--json").stdout)
    assert finding["status"] == "passed" and sum(each["score"] for each in finding["outcome"]["places"]) == 0
