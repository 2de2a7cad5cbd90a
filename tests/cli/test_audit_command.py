"""`facedown audit` on files: what it accepts, what it says, and how it exits."""

import gzip
import json

import pytest

from facedown.records import json_lines
from tests.support.commands import facedown, saved
from tests.support.scribe import played

SCRIBE = played("cockroach")
RECORD = SCRIBE.record
HEADER, *LINES = RECORD.splitlines(keepends=True)

SAVED_AGAIN = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", " \n\t\n"),
    "no last newline": str.rstrip,
    "utf-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "through a JSON tool": lambda text: "\n".join(
        json.dumps(json.loads(line), sort_keys=True, ensure_ascii=False) for line in text.splitlines()
    ),
}


def newer(change):
    events = SCRIBE.events
    change(events)
    return SCRIBE.forged(events)


UNREADABLE = {
    "empty": ("", "empty"),
    "prose": ("Dear host,\n", "not a Facedown record"),
    "binary": (bytes(range(256)), "text"),
    "receipt": (SCRIBE.receipt, "it is a receipt"),
    "no header": ("".join(LINES), "not a Facedown record"),
    "newer record": (RECORD.replace('"version":1', '"version":3'), "newer version"),
    "newer event": (newer(lambda events: events[5].update(v=3)), "newer version"),
    "newer rules": (newer(lambda events: events[0]["action"].update(rules=99)), "newer version"),
    "odd version": (RECORD.replace('"version":1', '"version":true'), "version"),
    "no table": (HEADER.replace(SCRIBE.table.id, "../x"), "does not name a table"),
    "wrapped line": (HEADER + LINES[0][:70] + "\n" + LINES[0][70:], "Line 2"),
    "deep": (HEADER + "[" * 100_000 + "\n" + LINES[0], "Line 2"),
    "long gap": (HEADER + "\n" * json_lines.LONGEST_LINE + "\n{}", "blank characters in a row"),
    "long line": (HEADER + " \n" + "1" * (json_lines.LONGEST_LINE + 1), "Line 3 has more than"),
    "torn gzip": (gzip.compress(RECORD.encode())[:-9], "damaged gzip"),
    "bomb": (gzip.compress(b" " * (json_lines.ALWAYS_UNPACKED + 1)), "too large"),
}


@pytest.mark.parametrize("way", SAVED_AGAIN)
def test_files_that_were_saved_again_pass(tmp_path, way):
    record, receipt = (
        saved(tmp_path, *each)
        for each in (("a", SAVED_AGAIN[way](RECORD)), ("b", SAVED_AGAIN[way](SCRIBE.receipt)))
    )

    done = facedown("audit", record, "--receipt", receipt)

    assert done.exit_code == 0 and done.stdout.startswith("PASSED")
    assert f"{len(LINES)} events" in done.stdout and f"{len(LINES)} updates" in done.stdout


@pytest.mark.parametrize("kind", UNREADABLE)
def test_a_file_that_cannot_be_read_exits_with_2(tmp_path, kind):
    content, words = UNREADABLE[kind]
    done = facedown("audit", saved(tmp_path, "file", content))
    assert done.exit_code == 2 and words in done.stdout.partition("file:")[2]


def test_a_failure_names_the_event_and_leaves_the_file_alone(tmp_path):
    file = saved(tmp_path, "game", edited := RECORD.replace("Seat 2", "Seat 9"))

    done = facedown("audit", file, "--json")

    found = json.loads(done.stdout)
    assert (done.exit_code, found["status"], found["failed_seq"], found["events"]) == (1, "failed", 3, 2)
    assert "hash" in found["summary"] and file.read_text() == edited


def test_several_records_are_counted_off_and_the_worst_decides(tmp_path):
    saved(tmp_path, "a.jsonl", RECORD)
    saved(tmp_path, "b.jsonl.gz", gzip.compress(played("cosmic").record.encode()))
    assert facedown("audit", tmp_path).exit_code == 0
    saved(tmp_path, "c.jsonl", HEADER + "".join(LINES[:-1]))

    done = facedown("audit", tmp_path)

    assert done.exit_code == 1 and "[2/3] PASSED" in done.stdout and "[3/3] UNFINISHED" in done.stdout
    assert done.stdout.endswith("2 passed, 1 unfinished.\n")
    assert facedown("audit", tmp_path, tmp_path / "missing").exit_code == 2


@pytest.mark.parametrize(
    ("receipt", "words"),
    [
        (played("cosmic").receipt, "another table"),
        (RECORD, "it is a record"),
        (SCRIBE.receipt.replace('"p1"', '"me"', 1), "'seat'"),
        (SCRIBE.receipt + '{"update":{"seq":"many"}}\n', "does not hold a message"),
        (SCRIBE.receipt + '{"head":{"seq":1}}\n', "'head.hash'"),
    ],
    ids=range(5),
)
def test_a_receipt_that_cannot_be_used_is_never_passed_over(tmp_path, receipt, words):
    done = facedown("audit", saved(tmp_path, "a", RECORD), "--receipt", saved(tmp_path, "b", receipt))
    assert done.exit_code == 2 and words in done.stderr


def test_a_receipt_whose_client_died_in_its_last_line_still_counts(tmp_path):
    receipt = saved(tmp_path, "b", SCRIBE.receipt[:-40])
    done = facedown("audit", saved(tmp_path, "a", RECORD), "--receipt", receipt)
    assert done.exit_code == 0 and f"{len(LINES) - 1} updates" in done.stdout


def test_the_real_command_reads_standard_input_and_pins_a_key(processes):
    done = processes.run("audit", "-", "--key", "ab" * 32, stdin=RECORD)
    assert (done.returncode, done.stderr) == (1, "") and SCRIBE.table.created.host_key in done.stdout
