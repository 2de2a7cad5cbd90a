"""Who may know a happening."""

import pytest

from facedown.engine import Happening

FACT = Happening("saw", "The card is K.", "p1", cards=("K",))


@pytest.mark.parametrize(
    ("happening", "viewers"),
    [
        (FACT, [None, "p1", "p2", "p3"]),
        (FACT.only_for("p2"), ["p2"]),
        (FACT.only_for("p3", "p1"), ["p1", "p3"]),
        (FACT._replace(audience=()), []),
    ],
)
def test_a_happening_is_public_unless_it_names_its_seats(happening, viewers):
    assert [viewer for viewer in (None, "p1", "p2", "p3") if happening.is_for(viewer)] == viewers
    assert happening._replace(audience=None) == FACT


def test_a_secret_needs_a_seat():
    with pytest.raises(TypeError, match="seat"):
        FACT.only_for(*[])
