"""import-linter sees only the packages that it is told of, so a new one could escape `make lint`."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
LINTER = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
CONTRACTS = {contract["type"]: contract for contract in LINTER["contracts"]}
PACKAGES = {f"facedown.{file.parent.name}" for file in ROOT.glob("*/facedown/*/__init__.py")}
FLOORS = [set(layer.split(" | ")) for layer in CONTRACTS["layers"]["layers"]]
OLD_NAMES, GENERATED = "facedown.log", "facedown.v1"


def test_every_package_has_a_floor_and_is_searched_for_circles():
    assert set(LINTER["root_packages"]) == PACKAGES
    assert set().union(*FLOORS) == PACKAGES - {OLD_NAMES}
    assert set(CONTRACTS["acyclic_siblings"]["ancestors"]) == PACKAGES - {OLD_NAMES, GENERATED}


def test_no_contract_has_an_exemption():
    assert not [contract["name"] for contract in LINTER["contracts"] if "ignore_imports" in contract]


def test_the_architecture_page_has_the_same_floors():
    section = (ROOT / "docs/architecture.md").read_text().partition("## The code")[2].partition("\n#")[0]
    floors = []
    for number, package in re.findall(r"(?m)^\| (\d* ?)\| `(\w+)` \|", section):
        if number:
            floors.append(set())
        floors[-1].add(f"facedown.{package}")
    assert floors == FLOORS
