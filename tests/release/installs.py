"""The two Facedowns that these tests run: today's, and the last release, installed from git's history.

`python -m tests.release.installs` installs the release ahead of the tests.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from tests.release.page import ROOT, last_release


class NoRelease(Exception):
    """This copy of the project does not have the release's commit."""


@dataclass(frozen=True)
class Install:
    python: Path
    source: Path

    @property
    def facedown(self):
        """The command, as `Processes` takes a program."""
        return self.python, "-P", "-m", "facedown.cli"

    def call(self, script, function, **arguments):
        """Calls a function of a script in `scripts/` with this install's Python. Both ways, data is JSON."""
        call = json.dumps({"function": function, "arguments": arguments}, default=str)
        return json.loads(_run(self.python, Path(__file__).parent / "scripts" / f"{script}.py", stdin=call))


TODAY = Install(Path(sys.executable), ROOT)


def installed_release():
    """Built once, in a virtual environment of its own. Raises NoRelease."""
    commit = _commit(last_release())
    packages = sysconfig.get_path("purelib")
    folder = ROOT / ".venv/releases" / f"{commit[:12]}-{hashlib.sha256(packages.encode()).hexdigest()[:8]}"
    release = Install(folder / "venv/bin/python", folder / "source")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            release.source.mkdir(parents=True)
            _run("git", "-C", ROOT, "archive", "--output", folder / "source.tar", commit)
            _run("tar", "-xf", folder / "source.tar", "-C", release.source)
            _install(release, packages)
            (folder / "complete").touch()
    _check_isolation(release, folder)
    return release


def _commit(name):
    try:
        return _run("git", "-C", ROOT, "rev-parse", "--verify", f"{name}^{{commit}}").strip()
    except (OSError, RuntimeError):
        raise NoRelease(
            f"This copy lacks the release {name}. A full git clone has it; "
            "in a shallow one, run: git fetch --unshallow --tags"
        ) from None


def _install(release, packages):
    """Shares today's third-party packages. Pip fails if they do not meet the release's requirements.

    Python does not read the .pth files of a folder that a .pth file names. So today's `facedown`, which an
    editable install adds through such a file, stays out of the release's namespace package.
    """
    venv.create(release.python.parents[1], symlinks=True)
    own = _run(release.python, "-I", "-c", "import sysconfig; print(sysconfig.get_path('purelib'))")
    Path(own.strip(), "shared.pth").write_text(f"{packages}\n")
    _run(release.python, "-I", "-m", "pip", "install", "--no-index", "--no-build-isolation", release.source)


def _check_isolation(release, folder):
    places = _run(release.python, "-P", "-c", "import facedown; print(*facedown.__path__, sep='\\n')")
    strangers = [place for place in places.splitlines() if not Path(place).is_relative_to(folder)]
    assert not strangers, f"The release would import other code than its own, from {strangers}."


def _run(*command, stdin=""):
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=120)
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


if __name__ == "__main__":
    try:
        print(f"Installed {last_release()} in {installed_release().source.parent}.")
    except NoRelease as fault:
        sys.exit(str(fault))
