"""A line of a record that is JSON but no event is refused with its true cause."""

import json

import pytest

from facedown.records.record import Record, header_line
from facedown.table.refusals import BrokenLog

EVENT = {"seq": 1, "event": "{}", "hash": "0" * 64}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ([EVENT], "it is not a JSON object"),
        (EVENT | {"seq": "1"}, "'seq': "),
        (EVENT | {"text": "Ada"}, "a text and its salt go together"),
        (EVENT | {"salt": "0" * 32}, "a text and its salt go together"),
    ],
)
def test_the_cause_is_named(line, cause):
    with pytest.raises(BrokenLog, match=f"Line 2 is not an event: {cause}"):
        list(Record(f"{header_line('a' * 24)}{json.dumps(line)}\n"))
