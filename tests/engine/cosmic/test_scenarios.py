"""Plays every file in scenarios/. Its opening comment works out the result, and its `#:` lines state it.

Those lines are TOML. A key of the position gives its value: for a seat's key, a list, or a table by seat.
Cards are one string. Besides these:

    holds     cards that a seat holds, among others
    carried   how many cards each seat carried into the next hand
    pots      each pot at the settlement, as [chips, "eligible seats"]
    told      text that a seat was told ("all" is a spectator); `untold`, text that it was not
    refused   a line that is illegal at the end, and part of the reason

A power's or an Edict's file is also played without it, for the result under `without`: the power becomes
"none", lines that end in `# with` are dropped, lines that begin `# without:` are added, and
`without.edit` replaces one text with another.

A file in as-written/ is also played without its preset, for the result under `rulings`, or "illegal".
"""

import re
import tomllib
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from facedown.engine import IllegalMove
from facedown.engine.cosmic import Cosmic
from facedown.engine.cosmic.edicts import EDICTS
from facedown.engine.cosmic.powers import POWERS
from facedown.engine.happenings import seen_by
from facedown.engine.scenario import Replay, play_scenario
from facedown.engine.scenario_file import read_scenario

FOLDER = Path(__file__).parent / "scenarios"
UNIT_FILES = [FOLDER / f"{unit.kind}s" / f"{unit.name}.toml" for unit in (*POWERS.values(), *EDICTS.values())]


def name(path: Path) -> str:
    return f"{path.parent.name}/{path.stem}"


def expectations(text: str) -> dict:
    return tomllib.loads("\n".join(re.findall(r"^#: (.*)", text, re.MULTILINE)))


def check(replay: Replay, expected: dict) -> None:
    assert expected
    position, seats = replay.position(), replay.game.seats
    carried = {each.seat: each.amount for each in replay.happenings if each.kind == "carried"}
    for key, value in expected.items():
        if key in ("told", "untold"):
            for viewer, texts in value.items():
                story = "\n".join(each.text for each in seen_by(viewer, replay.happenings))
                for text in [texts] if isinstance(texts, str) else texts:
                    assert (text in story) == (key == "told"), text
        elif key == "refused":
            for line, reason in value.items():
                with pytest.raises(IllegalMove, match=re.escape(reason)):
                    replay.game.check(*line.split(" ", 1))
        elif key == "pots":
            pots = replay.game.public_view()["settlement"]["pots"]
            assert [[pot["amount"], " ".join(pot["eligible"])] for pot in pots] == value
        elif key == "carried":
            assert [carried.get(seat, 0) for seat in seats] == value
        elif key == "discards":
            assert Counter(position[key]) == Counter(value.split())
        elif key in position:
            assert position[key] == value, key
        else:
            by_seat = value if isinstance(value, dict) else dict(zip(seats, value, strict=True))
            found = {
                seat: seat_value(position["seats"][seats.index(seat)], key, by_seat[seat]) for seat in by_seat
            }
            assert found == by_seat, key


def seat_value(seat: dict, key: str, wanted: object) -> object:
    if key == "holds":
        return " ".join((Counter(wanted.split()) & Counter(seat["hand"])).elements())
    return " ".join(seat[key]) if isinstance(seat[key], list) else seat[key]


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*/*.toml")), ids=name)
def test_it_ends_as_the_rules_say(path):
    text = path.read_text()
    expected = expectations(text)
    expected.pop("without", None)
    expected.pop("rulings", None)
    check(play_scenario(text), expected)


@pytest.mark.parametrize("path", UNIT_FILES, ids=name)
def test_every_power_and_edict_has_a_scenario_that_ends_differently_without_it(path):
    text = path.read_text()
    expected = expectations(text)
    without = expected.pop("without")
    text = re.sub(r".*# with\n", "", text).replace("# without: ", "")
    text = re.sub(rf'^(powers = .*)"{path.stem}"', r'\1"none"', text, flags=re.MULTILINE)
    replay = play_scenario(text.replace(*without.pop("edit", ["", ""])))
    check(replay, without)
    expected.pop("refused", None)
    with pytest.raises(AssertionError):
        check(replay, expected)


AS_WRITTEN_FILES = sorted(FOLDER.glob("as-written/*.toml"))


@pytest.mark.parametrize("path", AS_WRITTEN_FILES, ids=name)
def test_without_the_preset_as_written_the_rulings_hold(path):
    text = path.read_text().replace('preset = "as-written"\n', "")
    expected = expectations(text)["rulings"]
    if expected == "illegal":
        with pytest.raises(IllegalMove):
            play_scenario(text)
    else:
        check(play_scenario(text), expected)


@pytest.mark.parametrize("option", Cosmic.presets["as-written"].options)
def test_every_option_of_as_written_has_a_scenario_that_fails_without_it(option):
    with pytest.raises((AssertionError, IllegalMove)):
        for path in AS_WRITTEN_FILES:
            scenario = read_scenario(text := path.read_text())
            default = Cosmic.options_type.model_fields[option].default
            replay = Replay(replace(scenario, options=scenario.options.model_copy(update={option: default})))
            replay.play(*scenario.moves)
            check(replay, {key: value for key, value in expectations(text).items() if key != "rulings"})
