"""Steps that several of these tests take."""

import json
from contextlib import contextmanager

from tests.release.installs import TODAY


class Player:
    """The functions of `scripts/player.py` as methods, each run by the release's Python."""

    def __init__(self, release, folder):
        self.release, self.folder = release, folder

    def __getattr__(self, function):
        return lambda **arguments: self.release.call("player", function, folder=self.folder, **arguments)


@contextmanager
def serving(processes, install, data, **settings):
    """Runs `facedown serve`, gives its address, and stops it as a host would."""
    flags = ("--data", data, "--port", 0, "--http-port", 0)
    process = processes.start("serve", *flags, program=install.facedown, **settings)
    yield process.listening().address
    process.terminate()
    assert process.wait(60) == 0, process.output


def run(processes, install, *arguments):
    done = processes.run(*arguments, program=install.facedown)
    assert done.returncode == 0, f"{install.python}: {done.stdout}{done.stderr}"
    return done.stdout


def check_both_audits_pass(processes, player, *tables):
    """Of the records that the player exported, each held to both seats' receipts."""
    records = [player.folder / table / "record.jsonl" for table in tables]
    receipts = [f"--receipt={each}" for record in records for each in record.parent.glob("*.receipt")]
    for install in (player.release, TODAY):
        said = run(processes, install, "audit", "--json", *records, *receipts)
        found = [json.loads(line) for line in said.splitlines()]
        assert [(each["table"], each["status"], len(each["receipts"])) for each in found] == [
            (table, "passed", 2) for table in tables
        ]
        assert all("played to its end" in each["summary"] for each in found)
