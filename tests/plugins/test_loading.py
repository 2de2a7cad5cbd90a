"""Finding installed games, and what is said of one that cannot be hosted."""

import subprocess
import sys
import tomllib
from pkgutil import resolve_name

import pytest

from facedown.engine import BadSetup
from facedown.engine.games import BUILT_IN, GAMES, game_named
from tests.support.plugins import EXAMPLE, LIARS_DICE

OWN = "tests.plugins.games"


def entry_points(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text())["project"]["entry-points"]["facedown.games"]


def test_the_built_in_games_and_the_example_name_themselves_in_the_group():
    assert {name: resolve_name(at) for name, at in entry_points(EXAMPLE.parents[1]).items()} == BUILT_IN
    assert entry_points(EXAMPLE) == LIARS_DICE


def test_installed_games_are_listed_after_the_built_in_ones(site):
    site.install("some-games", {"other": f"{OWN}:other", "high-card": f"{OWN}:HighCard"})
    assert (list(GAMES), GAMES.faults()) == (["cockroach", "cosmic", "high-card", "other"], {})


@pytest.mark.parametrize(
    ("name", "point", "fault"),
    [
        ("lost", "no_such_module:Game", "raised ModuleNotFoundError"),
        ("exits", "exits:Game", "raised SystemExit"),
        ("fails", f"{OWN}:fails", "not a subclass"),
        ("unfinished", f"{OWN}:Unfinished", "does not set title, summary"),
        ("renamed", f"{OWN}:HighCard", "calls it 'high-card'"),
        ("bad-options", f"{OWN}:bad_options", "The option 'pair' is wrong"),
        ("bad-seats", f"{OWN}:bad_seats", "within 1 to 24"),
    ],
)
def test_a_broken_game_is_reported_and_the_others_load(site, name, point, fault):
    (site.folder / "exits.py").write_text("raise SystemExit(1)")
    site.install("broken", {name: point, "high-card": f"{OWN}:HighCard"})

    assert list(GAMES) == ["cockroach", "cosmic", "high-card"]
    assert list(GAMES.faults()) == [name]
    with pytest.raises(BadSetup, match=f"{name} of the package broken cannot be loaded.*{fault}"):
        game_named(name)


def test_of_two_packages_with_one_name_neither_is_hosted(site):
    site.install("one", {"high-card": f"{OWN}:HighCard"})
    site.install("two", {"high-card": f"{OWN}:other"})
    with pytest.raises(BadSetup, match="one and two each have a game named high-card"):
        game_named("high-card")


def test_no_package_replaces_a_built_in_game(site):
    site.install("usurper", {"cosmic": f"{OWN}:cosmic"})
    assert "cosmic of usurper is left out" in GAMES.faults()["cosmic"]
    assert GAMES["cosmic"] is BUILT_IN["cosmic"]


def test_the_games_can_still_be_used_as_a_dict(site):
    site.install("nothing", {})
    games, more = GAMES, {"again": BUILT_IN["cosmic"]}
    assert games.copy() == BUILT_IN and games | more == more | games == BUILT_IN | more
    games |= more
    assert game_named("again") is BUILT_IN["cosmic"]


def test_a_plug_in_is_imported_only_when_it_is_named(liars_dice):
    script = """if True:
        import sys, facedown.cli.audit, facedown.cli.simulate, facedown.cli.play
        from facedown.engine.games import GAMES
        GAMES["cosmic"], GAMES.get("chess")
        assert "liars_dice" not in sys.modules
        assert GAMES["liars-dice"] is sys.modules["liars_dice"].LiarsDice
    """
    subprocess.run([sys.executable, "-c", script], check=True)
