""".ci/breaking, in a scratch repository that has released today's API."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.release.page import ROOT
from tests.support.tools import require


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    require("buf")
    for file in [
        *ROOT.glob("proto/**/*.proto"),
        *map(ROOT.joinpath, ("buf.yaml", ".ci/breaking", "docs/releases.md")),
    ]:
        copy = tmp_path / file.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    git = [
        require("git"),
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "commit.gpgsign=false",
    ]
    for command in ("init -q", "add .", "commit -qm Release", "tag --no-sign v1.0.0"):
        subprocess.run([*git, *command.split()], cwd=tmp_path, check=True)
    return tmp_path


def check(repository, release, act_field="string prompt_id = 3;"):
    page, proto = repository / "docs/releases.md", repository / "proto/facedown/v1/table_service.proto"
    page.write_text(re.sub(r"(?m)^Last release: .*", f"Last release: {release}.", page.read_text()))
    proto.write_text(proto.read_text().replace("string prompt_id = 3;", act_field, 1))
    return subprocess.run(
        repository / ".ci/breaking", stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


@pytest.mark.parametrize(
    "field", ["", "string prompt = 3;", "string prompt_id = 30;", "bytes prompt_id = 3;"]
)
def test_a_break_fails(repository, field):
    result = check(repository, "`v1.0.0`", field)
    assert result.returncode != 0
    assert "ActRequest" in result.stdout


def test_an_addition_passes(repository):
    result = check(repository, "`v1.0.0`", "string prompt_id = 3; string remark = 30;")
    assert (result.returncode, result.stdout) == (0, "Nothing in proto/ breaks v1.0.0.\n")


def test_a_page_that_names_no_release_fails(repository):
    result = check(repository, "soon")
    assert result.returncode == 2
    assert "needs the line" in result.stdout


@pytest.mark.parametrize("is_clone", [True, False])
@pytest.mark.parametrize(("ci", "status", "word"), [("", 0, "Skipped"), ("true", 2, "Cannot check")])
def test_a_copy_without_the_release_skips_but_not_in_ci(repository, monkeypatch, is_clone, ci, status, word):
    monkeypatch.setenv("CI", ci)
    if not is_clone:
        shutil.rmtree(repository / ".git")
    result = check(repository, "`v9.9.9`")
    assert result.returncode == status
    assert result.stdout.startswith(word)
    assert "lacks the release v9.9.9" in result.stdout
