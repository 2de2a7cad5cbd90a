"""Every single change to a record is caught, at the event that was changed."""

import json
from functools import cache
from itertools import combinations, count

import pytest

from facedown.engine.games import GAMES
from facedown.records.record import record_text
from facedown.table import fairness
from tests.support.scribe import Scribe, json_lines, verdict_of

pytestmark = pytest.mark.parametrize("game", GAMES)


@cache
def short(game):
    """Each change costs an audit, and there are about as many as the square of the events."""
    games = (Scribe(game, seed).play_out() for seed in count())
    return next(each for each in games if 25 <= len(each.entries) <= 50)


def failure(scribe, entries):
    verdict = verdict_of(record_text(scribe.table.id, entries))
    return verdict.status, verdict.failed_seq


def edits(value):
    """The JSON value with one leaf changed, or one key or item gone, in every way."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield {name: each for name, each in value.items() if name != key}
            yield from (value | {key: edited} for edited in edits(inner))
    elif isinstance(value, list):
        for place, inner in enumerate(value):
            yield value[:place] + value[place + 1 :]
            yield from ([*value[:place], edited, *value[place + 1 :]] for edited in edits(inner))
    elif isinstance(value, str):
        yield value[:-1] + ("1" if value.endswith("0") else "0")
    else:
        yield not value if value is None or isinstance(value, bool) else value + 1


def compact(event):
    return json.dumps(event, separators=(",", ":")).encode()


def rechained(scribe, entries):
    """As anyone can, since a record has the secret. Only the key is the host's alone."""
    head = fairness.GENESIS
    for seq, entry in enumerate(entries, 1):
        data = compact(json.loads(entry.data) | {"seq": seq})
        head = fairness.link(scribe.table.secret, head, data)
        yield entry._replace(seq=seq, data=data, hash=head)


def test_the_untouched_record_passes(game):
    scribe = short(game)
    assert failure(scribe, scribe.entries) == ("passed", None)
    assert list(rechained(scribe, scribe.entries)) == scribe.entries


def test_every_edit_of_an_event(game):
    scribe = short(game)
    for place, entry in enumerate(entries := scribe.entries):
        for edited in edits(json.loads(entry.data)):
            changed = [*entries[:place], entry._replace(data=compact(edited)), *entries[place + 1 :]]
            assert failure(scribe, changed) == ("failed", entry.seq), edited


def test_every_edit_of_a_number_a_hash_or_a_signature(game):
    header, *lines = map(json.loads, short(game).record.splitlines())
    for place, line in enumerate(lines):
        for edited in edits(line):
            verdict = verdict_of(json_lines([header, *lines[:place], edited, *lines[place + 1 :]]))
            assert (verdict.status, verdict.failed_seq) == ("failed", place + 1), edited


def test_every_deletion(game):
    scribe = short(game)
    *others, _ = entries = scribe.entries
    for place in range(len(others)):
        assert failure(scribe, entries[:place] + entries[place + 1 :]) == ("failed", place + 1)


def test_every_cut_is_unfinished(game):
    scribe = short(game)
    for kept in range(len(scribe.entries)):
        assert failure(scribe, scribe.entries[:kept]) == ("unfinished", None)
    for lost in range(2, 300, 7):
        assert verdict_of(scribe.record[:-lost]).status == "unfinished"


def test_every_insertion_of_any_of_its_events(game):
    scribe = short(game)
    for place in range(len(entries := scribe.entries) + 1):
        for entry in entries:
            changed = [*entries[:place], entry._replace(seq=place + 1), *entries[place:]]
            assert failure(scribe, changed) == ("failed", place + 1 + (entry.seq == place + 1))


def test_every_swap(game):
    scribe = short(game)
    for one, other in combinations(range(len(scribe.entries)), 2):
        changed = scribe.entries[:]
        changed[one], changed[other] = changed[other]._replace(seq=one + 1), changed[one]
        assert failure(scribe, changed) == ("failed", one + 1)


def test_recomputing_the_chain_does_not_help_without_the_key(game):
    scribe = short(game)
    for place, entry in enumerate((entries := scribe.entries)[1:-1], 1):
        event, before, after = json.loads(entry.data), entries[:place], entries[place + 1 :]
        chat = {
            "v": 1,
            "at": event["at"],
            "cause": "player",
            "seat": "p1",
            "action": {"type": "chatted", "text": "x"},
        }
        for changed in (
            [*before, entry._replace(data=compact(event | {"at": event["at"] + 1})), *after],
            [*before, *after],
            [*before, entry._replace(data=compact(chat), signature=b""), entry, *after],
            [*before, after[0], entry, *after[1:]],
        ):
            assert failure(scribe, rechained(scribe, changed))[0] == "failed"
            unsigned = [each._replace(signature=b"") for each in rechained(scribe, changed)]
            assert failure(scribe, unsigned)[0] == "failed"


def test_a_record_that_names_another_table(game):
    verdict = verdict_of(record_text("a" * 24, short(game).entries))
    assert verdict.failed_seq == 1 and "another table" in verdict.summary
