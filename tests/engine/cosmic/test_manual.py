"""The manual's tables, its list of happenings and its 27th power agree with the code."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import facedown.engine
from facedown.engine.cosmic.edicts import EDICTS
from facedown.engine.cosmic.powers import POWERS
from facedown.engine.scenario import play_scenario
from tests.engine.cosmic.manual import PAGE, current

ENGINE = Path(facedown.engine.__file__).parent


def test_the_tables_are_current():
    assert PAGE.read_text() == current(PAGE.read_text()), "Run: python -m tests.engine.cosmic.manual"


def test_the_page_opens_with_the_name_of_the_author():
    assert "Pat Luther" in PAGE.read_text().splitlines()[0]


def test_every_kind_of_happening_is_listed():
    source = "".join(path.read_text() for path in (ENGINE / "cosmic").rglob("*.py"))
    told = set(re.findall(r'(?:tell|whisper|Happening)\(\s*"([a-z-]+)"', source)) | {
        "bet",
        "called",
        "raised",
    }
    section = PAGE.read_text().split("## Happenings")[1].split("\n## ")[0]
    first_cells = " ".join(re.findall(r"^\| (`.*?) \|", section, re.MULTILINE))
    assert set(re.findall(r"`([a-z-]+)`", first_cells)) == told


def test_the_flow_of_a_hand_names_no_power_or_edict():
    flow = (ENGINE / "cosmic" / "flow.py").read_text().lower()
    assert [name for name in (*POWERS, *EDICTS) if re.search(name.replace("-", ".?"), flow)] == []


def test_the_example_on_the_page_plays_as_it_says():
    (example,) = re.findall(r"```toml\n(.*?)```", PAGE.read_text(), re.DOTALL)
    assert [seat["chips"] for seat in play_scenario(example).position()["seats"]] == [94, 23, 93]


def test_a_27th_power_is_one_new_file_and_its_scenario(tmp_path):
    guide = (PAGE.parent / "adding-a-power.md").read_text()
    (code,), (scenario,) = (
        re.findall(rf"```{kind}\n(.*?)```", guide, re.DOTALL) for kind in ("python", "toml")
    )
    engine = shutil.copytree(ENGINE, tmp_path / "facedown" / "engine")
    (engine / "cosmic" / "powers" / "extortionist.py").write_text(code)
    (tmp_path / "extortionist.toml").write_text(scenario)
    script = """if True:
        import json, pathlib
        from facedown.engine.cosmic import Cosmic, CosmicOptions
        from tests.engine.cosmic import test_scenarios as tests
        tests.test_it_ends_as_the_rules_say(path := pathlib.Path("extortionist.toml"))
        tests.test_every_power_and_edict_has_a_scenario_that_ends_differently_without_it(path)
        print(json.dumps([CosmicOptions().powers, [term.name for term in Cosmic.glossary]]))
    """
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(PAGE.parents[1])])}
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()
    pool, glossary = json.loads(run.stdout)
    assert pool == sorted([*POWERS, "extortionist"]) and "extortionist" in glossary
