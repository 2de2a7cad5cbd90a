"""No line and no file gets anything but a move, a position or a clear refusal."""

import tomllib
from pathlib import Path

import tomli_w
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from facedown.engine.games import BUILT_IN
from tests.fuzz.engine_parsers import positions, read_file, read_move

quick = settings(
    max_examples=300, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)

EXAMPLES = [path.read_text() for path in sorted(Path(__file__).parents[2].glob("examples/scenarios/*.toml"))]
VERBS = [verb for game in BUILT_IN.values() for verb in game.lexicon.verbs]
WORDS = "p1 p2 p3 p0 all goto end next as to take from 0 -1 4 7 10 K c rat cosmic zap holds above none ,"
KEYS = ["game", "seats", "preset", "options", "rules", "seed", "generator", "moves"] + [
    key
    for game in BUILT_IN.values()
    for model in (game.setup_type, game.options_type)
    for key in model.model_fields
]

lines = st.lists(
    st.sampled_from(WORDS.split()) | st.sampled_from(VERBS) | st.text(max_size=3), max_size=6
).map(" ".join)
values = st.recursive(
    lines | st.integers(-2, 12) | st.integers() | st.booleans() | st.floats() | st.dates(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=2),
    max_leaves=5,
)


@quick
@given(st.data(), lines)
def test_any_words_after_a_verb_on_offer(data, line):
    game, seat = positions()[data.draw(st.integers(0, len(positions()) - 1))]
    verb = data.draw(st.sampled_from([choice.verb for choice in game.prompt(seat).choices]))
    read_move(game, seat, f"{verb} {line}")
    read_move(game, seat, line)


@quick
@given(st.sampled_from(EXAMPLES), st.dictionaries(st.sampled_from(KEYS), values, min_size=1, max_size=2))
def test_any_values_in_a_scenario(example, changes):
    read_file(tomli_w.dumps(tomllib.loads(example) | changes).encode())


@quick
@given(
    st.sampled_from(EXAMPLES),
    st.sampled_from(["utf-8", "utf-16"]),
    st.integers(0, 600),
    st.integers(0, 9),
    st.binary(max_size=6),
)
def test_any_damage_to_a_file(example, encoding, place, lost, added):
    data = example.encode(encoding)
    read_file(data[:place] + added + data[place + lost :])
