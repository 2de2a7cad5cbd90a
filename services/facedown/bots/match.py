"""One seeded game between bots, in process."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from random import Random
from traceback import extract_tb
from typing import Any, Literal, NamedTuple, cast

from facedown.bots.builtin import bot_named, bot_names, bots_fault
from facedown.bots.situation import Bot, Situation, Story
from facedown.engine import BadSetup, Generator, IllegalMove, LegalMove, Move, Result
from facedown.engine.choices import shown
from facedown.engine.games import AnyGame, game_named
from facedown.engine.notation import unknown
from facedown.engine.outcome import checked

LONGEST_GAME = 5_000_000  # moves


class BotFailed(Exception):
    """A bot raised an error or made an illegal move, or the rules broke down."""


@dataclass(frozen=True, slots=True)
class Match:
    """A series of games. `bots` names a bot for each seat, and moves on by one seat every game."""

    game: str
    bots: tuple[str, ...]
    options: Mapping[str, Any]
    seed: str = ""

    def check(self) -> None:
        """Raise BadSetup unless its games can be played."""
        game_type = game_named(self.game)
        game_type.check_table(len(self.bots), game_type.read_options(self.options))
        if fault := bots_fault(self.game):
            raise BadSetup(fault)
        for name in self.bots:
            load_bot(self.game, name)


class Finish(NamedTuple):
    """How one seat ended a game. Seats that tie for first share a `score` of 1."""

    bot: str
    score: float
    chips: float | None  # the score that the game gives, if any
    power: str | None  # the role that the game dealt, if any


class Outcome(NamedTuple):
    """`measure` says what a score stands for: some games have winners, others only a loser."""

    measure: Literal["first", "loses"]
    finishes: list[Finish]


@cache
def load_bot(game: str, name: str) -> Bot:
    """A built-in bot, or anyone's by its import path, such as `my_bots:shy`. Raises BadSetup."""
    if name in bot_names(game):
        return bot_named(game, name)
    if ":" not in name and "." not in name:
        known = ", ".join(bot_names(game))
        raise BadSetup(f"{unknown(name, 'a bot', bot_names(game))} Name one of {known}, or module:function.")
    try:
        bot = resolve_name(name.replace(".py:", ":"))
    except Exception as error:  # importing runs the user's code
        raise BadSetup(f"Cannot load the bot {shown(name, 200)} as module:function: {error!r}") from None
    if not callable(bot):
        raise BadSetup(f"The bot {shown(name, 200)} is not a function. Write it as module:function.")
    return cast(Bot, bot)


def play(match: Match, number: int) -> Outcome:
    """Game `number` of a match, from 1. It depends on nothing but these two."""
    try:
        return _play(match, number)
    except (BotFailed, BadSetup):
        raise
    except Exception as error:
        raise BotFailed(f"Game {number}: the rules of {match.game} {_raised(error)}") from error


def _raised(error: Exception) -> str:
    place = extract_tb(error.__traceback__)[-1]
    return f"raised {error!r} at {place.filename}:{place.lineno}."


def _play(match: Match, number: int) -> Outcome:
    game_type, seed = game_named(match.game), f"{match.seed} {number}"
    generator = Generator(hashlib.sha256(seed.encode(errors="replace")).digest())
    game = game_type(len(match.bots), game_type.read_options(match.options), generator)
    names = {
        seat: match.bots[(place + 1 - number) % len(match.bots)] for place, seat in enumerate(game.seats)
    }
    options = game.options.model_dump(mode="json")
    randoms = {seat: Random(generator.seed + seat.encode()) for seat in game.seats}
    race = Random(generator.seed)  # who answers first when several seats are asked
    story = Story(game.seats)
    step = game.start()
    story.add(step.happenings)
    dealt = {seat: game.role_of(seat) for seat in game.seats}  # before any swap
    for _ in range(LONGEST_GAME):
        if game.over:
            return _outcome(game, step.result or {}, names, dealt)
        seat = race.choice(list(game.waiting))
        prompt = game.prompt(seat)
        if len(prompt.choices) == 1 and not prompt.choices[0].slots:
            move = game.check(seat, prompt.default)
        else:
            seen = story.remembered_by(seat)
            situation = Situation(game.name, options, seat, game.view(seat), prompt, seen, randoms[seat])
            move = _ask(names[seat], situation, game, number)
        step = game.play(seat, move)
        story.add(step.happenings)
    raise BotFailed(f"Game {number} has not ended after {LONGEST_GAME:,} moves.")


def _ask(name: str, situation: Situation, game: AnyGame, number: int) -> LegalMove:
    who = f"Game {number}: the bot {name} at {situation.seat}"
    try:
        move: object = load_bot(game.name, name)(situation)
    except Exception as error:
        raise BotFailed(f"{who} {_raised(error)}") from error
    if not isinstance(move, Move | str):
        raise BotFailed(f"{who} returned {move!r}, which is neither a Move nor a move's text.")
    try:
        return game.check(situation.seat, move)
    except (IllegalMove, TypeError, AttributeError) as error:  # the last two: a Move of the wrong types
        raise BotFailed(f"{who} played {move!r}: {error}") from None


def _outcome(
    game: AnyGame, result: Result, names: Mapping[str, str], dealt: Mapping[str, str | None]
) -> Outcome:
    places = checked(game.final_places(result), game.seats)
    only_loses = "loser" in result and "winners" not in result
    scorers = [result["loser"]] if only_loses else [each.seat for each in places if each.place == 1]
    finishes = [
        Finish(names[seat], (seat in scorers) / len(scorers), score, dealt[seat]) for seat, _, score in places
    ]
    return Outcome("loses" if only_loses else "first", finishes)
