"""Files that are too large, or records in another shape: each exits with 2 and says what is wrong."""

import json
from pathlib import Path

import pytest

from tests.support.commands import facedown, saved

RECORD = (Path(__file__).parents[1] / "audit/records/cockroach.jsonl").read_text()
ARRAY = json.dumps(list(map(json.loads, RECORD.splitlines())), indent=2)


@pytest.mark.parametrize("name", ["audit", "replay"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("text", "words"),
    [(f"# Friday\n{RECORD}", "a comment"), (f"// Friday\n\n{RECORD}", "a comment"), (ARRAY, "JSON array")],
    ids=["hash", "slashes", "array"],
)
def test_a_record_in_another_shape(tmp_path, name, encoding, text, words):
    done = facedown(name, saved(tmp_path, "game", text.encode(encoding)))
    assert done.exit_code == 2 and words in done.output and "TOML" not in done.output


@pytest.mark.parametrize("name", ["audit", "replay"])
def test_a_file_of_3_gib_is_refused_unread(tmp_path, name, monkeypatch):
    with (huge := tmp_path / "huge").open("wb") as file:
        file.truncate(3 << 30)
    monkeypatch.setattr("facedown.cli.sources.CHUNK", "any read would fail")
    done = facedown(name, huge)
    assert done.exit_code == 2 and "too large" in done.output


def test_running_out_of_memory_is_no_failed_audit(tmp_path, monkeypatch):
    monkeypatch.setattr("facedown.cli.audit.text_of", lambda _: bytes(1 << 62))
    done = facedown("audit", saved(tmp_path, "game", RECORD))
    assert done.exit_code == 2 and "memory" in done.output
