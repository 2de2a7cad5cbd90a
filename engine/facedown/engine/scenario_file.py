"""Reads a scenario file: a position in TOML, and the moves to play from it."""

import hashlib
import re
import tomllib
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from facedown.engine.choices import shown
from facedown.engine.errors import BadSetup
from facedown.engine.game import Options, Setup, validated
from facedown.engine.games import GAMES, AnyGame, game_named
from facedown.engine.generator import Generator
from facedown.engine.notation import unknown
from facedown.engine.text import NotText, decode

LARGEST_FILE = 1 << 20  # bytes
DEEPEST = 8  # brackets, or parts of a dotted key
LONGEST_WORD = 100  # characters of a bare key or a number

# Strings and comments. One that is never closed matches too, which keeps the search linear.
_STRINGS_AND_COMMENTS = re.compile(
    r'"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)'
    r"|'''.*?(?:'{3,5}|\Z)"
    r'|"(?:\\.|[^"\\\n])*"?'
    r"|'[^'\n]*'?"
    r"|#[^\n]*",
    re.DOTALL,
)


class _Keys(BaseModel):
    """The keys of any scenario. The others belong to its game's set-up."""

    model_config = ConfigDict(strict=True)

    game: str
    seats: int | None = None
    preset: str = ""
    options: dict[str, Any] = {}
    rules: int | None = Field(default=None, ge=1)
    seed: str = ""
    generator: str = ""
    moves: list[str] = []


@dataclass(frozen=True, slots=True)
class Scenario:
    game_type: type[AnyGame]
    seats: int
    options: Options
    setup: Setup
    generator: Generator
    moves: tuple[str, ...] = ()
    rules: int | None = None


def read_scenario(file: bytes | str) -> Scenario:
    """Raises BadSetup, with a sentence that names the fault."""
    given = _parse(file.encode() if isinstance(file, str) else file)
    game_type = _game_type(given)
    if type(given.get("seed")) is int:
        given["seed"] = str(given["seed"])
    keys = validated(_Keys, given, "key")
    setup = validated(
        game_type.setup_type, {k: v for k, v in given.items() if k not in _Keys.model_fields}, "key"
    )
    if keys.seats is None and not setup.hands:
        raise BadSetup("The file must list 'hands', or give the number of 'seats'.")
    if keys.rules and keys.rules > game_type.latest_rules:
        raise BadSetup(f"The rules of {game_type.title} go up to {game_type.latest_rules}, not {keys.rules}.")
    seats = len(setup.hands) if keys.seats is None else keys.seats
    options = game_type.read_options(keys.options, keys.preset)
    return Scenario(game_type, seats, options, setup, _generator(keys), tuple(keys.moves), keys.rules)


def _parse(data: bytes) -> dict[str, Any]:
    if len(data) > LARGEST_FILE:
        raise BadSetup(f"A scenario file is at most {LARGEST_FILE:,} bytes.")
    try:
        text = decode(data)
        _check_shape(text)
        return tomllib.loads(text)
    except NotText as error:
        raise BadSetup(str(error)) from None
    except tomllib.TOMLDecodeError as error:
        raise BadSetup(f"The file is not valid TOML: {error}.{_quote(text, error)}") from None


def _quote(text: str, error: tomllib.TOMLDecodeError) -> str:
    """The line at fault, with invisible characters spelled out."""
    place = re.search(r"\(at line (\d+), column \d+\)$", str(error))
    line = text.split("\n")[int(place[1]) - 1] if place else ""
    return f" The line: {shown(line, 200)}" if line else ""


def _check_shape(text: str) -> None:
    """Refuse what would cost the TOML parser unbounded stack or time."""
    bare = _STRINGS_AND_COMMENTS.sub("", text)
    brackets = accumulate(1 if bracket in "[{" else -1 for bracket in re.findall(r"[\[\]{}]", bare))
    dots = (key.count(".") for key in re.split(r"[=,\n]", bare))
    if max(brackets, default=0) > DEEPEST or max(dots) >= DEEPEST:
        raise BadSetup(f"The file is nested too deeply: a scenario has at most {DEEPEST} levels.")
    if max(map(len, re.split(r"\W", bare))) > LONGEST_WORD:
        raise BadSetup(f"The file has a key or a number of more than {LONGEST_WORD} characters.")


def _game_type(given: dict[str, Any]) -> type[AnyGame]:
    """The game that the file names, once every key is known to it."""
    name = given.get("game")
    game_type = game_named(name.strip().lower()) if isinstance(name, str) else None
    games = [game_type] if game_type else GAMES.values()
    known = [*_Keys.model_fields, *(key for game in games for key in game.setup_type.model_fields)]
    for key in given:
        if key not in known:
            if game_type and key in game_type.options_type.model_fields:
                raise BadSetup(f"'{key}' is an option. Write: options = {{ {key} = ... }}")
            raise BadSetup(str(unknown(key, "a known key", known)))
    if game_type is None:
        raise BadSetup("The file must name its game: " + " or ".join(f'game = "{g}"' for g in GAMES) + ".")
    return game_type


def _generator(keys: _Keys) -> Generator:
    if not keys.generator:
        return Generator(hashlib.sha256(keys.seed.encode()).digest())
    if keys.seed:
        raise BadSetup("Give 'seed' or 'generator', not both.")
    if not re.fullmatch(r"[0-9a-fA-F]{64}", keys.generator):
        raise BadSetup("The key 'generator' is wrong: it must be 64 hexadecimal digits.")
    return Generator(bytes.fromhex(keys.generator))
