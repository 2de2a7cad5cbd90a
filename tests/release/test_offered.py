"""Nothing that the release offers in Python, on the command line or as a setting has gone."""

import re
from pathlib import Path

from tests.release.installs import TODAY
from tests.release.page import offered_names


def test_every_python_name_and_parameter_still_works(release):
    described = release.call("python_names", "describe", offered=offered_names())
    assert {
        "facedown.engine:Game.check",  # a method
        "facedown.client:Seat.act",  # one that is made at run time
        "facedown.table.state:Table.charter",  # an instance's attribute
        "facedown.table.events:Entry.signature",  # a field
        "facedown.log.records:Record.__iter__",
    } <= described.keys()
    broken = TODAY.call("python_names", "breaks", described=described)
    assert not broken, "\n".join(broken)


def test_the_page_offers_what_the_releases_docs_import(release):
    files = [*release.source.rglob("*.md"), *release.source.glob("examples/**/*.py")]
    imported = set(re.findall(r"from (facedown\.(?!v1)[\w.]+) import", "\n".join(map(Path.read_text, files))))
    assert "facedown.client" in imported
    assert imported <= {module for module, names in offered_names().items() if names is None}


def test_every_command_and_flag_still_works(release):
    old, new = release.call("command_line", "commands"), TODAY.call("command_line", "commands")
    assert "--token reads FACEDOWN_TOKEN" in old["facedown disputes file"]["facts"]
    broken = [f"{command} is gone" for command in old.keys() - new.keys()]
    for command in old.keys() & new.keys():
        was, now = old[command], new[command]
        broken += [f"{command}: no longer true: {fact}" for fact in was["facts"] if fact not in now["facts"]]
        required = {name for names in was["required"] for name in names}
        broken += [
            f"{command} now requires {names[0]}" for names in now["required"] if not required & {*names}
        ]
    assert not broken, "\n".join(sorted(broken))


def test_every_setting_is_read_as_before(release):
    names = release.call("command_line", "setting_names")
    old, new = (each.call("command_line", "settings", names=names) for each in (release, TODAY))
    assert all(any(f"FACEDOWN_{name.upper()}'" in fact for fact in old) for name in names)
    broken = [f"no longer true: {fact}" for fact in old if fact not in new]
    assert not broken, "\n".join(broken)
