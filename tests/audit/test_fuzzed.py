"""No record, receipt or backup gets anything but a verdict or a clear refusal."""

from copy import deepcopy

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from facedown.engine.games import GAMES
from tests.fuzz.record_parsers import a_backup, opening, read_backup, read_forged, read_receipt, read_record
from tests.support.scribe import json_lines, played

quick = settings(
    max_examples=150, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)

WORDS = [
    "",
    "p1",
    "p2",
    "p9",
    "clock",
    "bot",
    "admin",
    "left",
    "closed",
    "extended",
    "cosmic",
    "pass",
    "ab" * 32,
]
values = st.recursive(
    st.none()
    | st.booleans()
    | st.sampled_from([-1, 0, 1, 2, 8, 13, 2**32, 10**11, 10**14 - 1, 2**64, 1.5])
    | st.sampled_from(WORDS)
    | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=2),
    max_leaves=3,
)


@st.composite
def changed(draw, original):
    """JSON with one value replaced, at any depth."""
    inner = whole = deepcopy(original)
    while True:
        key = draw(st.sampled_from(list(inner) if isinstance(inner, dict) else range(len(inner))))
        if not (isinstance(inner[key], dict | list) and inner[key] and draw(st.integers(0, 5))):
            inner[key] = draw(values)
            return whole
        inner = inner[key]


@st.composite
def spliced(draw, data):
    start = draw(st.integers(0, len(data) - 1))
    return data[:start] + draw(st.binary(max_size=4)) + data[start + draw(st.integers(0, 4)) :]


@quick
@given(spliced(played("cockroach").record.encode()))
def test_changed_bytes_pass_only_if_they_changed_no_event(data):
    verdict = read_record(data)
    assert verdict is None or verdict.status != "passed" or verdict.hash == played("cockroach").table.hash


@quick
@given(st.sampled_from(list(GAMES)).flatmap(lambda game: changed(opening(game))))
def test_any_event_that_a_host_may_sign(events):
    read_forged(json_lines(events).encode())


@quick
@given(changed(played("cockroach").noted[:12]))
def test_any_receipt(lines):
    read_receipt(json_lines(lines).encode())


@quick
@given(spliced(a_backup()))
def test_any_backup(data):
    read_backup(data)
