"""What docs/releases.md says. The tests keep no list of their own."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
TEXT = (ROOT / "docs/releases.md").read_text()


def last_release():
    return re.search(r"(?m)^Last release: `(.+)`\.$", TEXT)[1]


def offered_names():
    """Each offered module, with its offered names, or None for all."""
    section = TEXT.partition("### Python names")[2].partition("\n#")[0]
    _heading, _rule, *rows = (line for line in section.splitlines() if line.startswith("|"))
    offered = {}
    for row in rows:
        _, modules, names, _ = map(str.strip, row.split("|"))
        prefix, _, modules = modules.rpartition(" + ")
        for module in _quoted(modules):
            offered[prefix.strip("`") + module] = None if names == "all" else _quoted(names)
    return offered


def _quoted(cell):
    assert re.fullmatch(r"`[\w.]+`(, `[\w.]+`)*", cell), f"docs/releases.md: {cell!r} is not a list of names"
    return re.findall(r"`(.+?)`", cell)
