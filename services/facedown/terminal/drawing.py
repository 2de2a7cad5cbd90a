"""The table, the choices on offer and the story, for any game."""

import re
from itertools import groupby

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.table import Table as Grid
from rich.text import Text

from facedown.engine import Choice, Pick, Range, Slot
from facedown.engine.notation import pattern
from facedown.table.texts import is_quoting
from facedown.terminal.any_game import BoardDisplay
from facedown.terminal.cockroach import CockroachDisplay
from facedown.terminal.cosmic import CosmicDisplay
from facedown.terminal.quoted import Quoted, mark_of
from facedown.terminal.scene import Display, Scene
from facedown.terminal.text import joined
from facedown.v1 import prompt_pb2
from facedown.v1.prompt_pb2 import Prompt
from facedown.v1.table_pb2 import Happening
from facedown.wire.games import read_view
from facedown.wire.moves import read_prompt

LONGEST_LIST = 20  # a slot with more options than this shows "any"
STORY_STYLES = {
    "chat": "cyan",
    "phase": "dim",
    "anted": "dim",
    "revealed": "dim",
    "timed-out": "red",
} | dict.fromkeys(("rekeyed", "reissued", "entropy-left-out", "stood-in"), "yellow")
HEADLINES = ("started", "hand-began", "game-over", "closed", "inspected")


DISPLAYS: dict[str, Display] = {"cockroach": CockroachDisplay(), "cosmic": CosmicDisplay()}


def display_of(game: str | None) -> Display:
    return DISPLAYS.get(game or "", BoardDisplay())


def table(scene: Scene) -> RenderableType:
    display = display_of(scene.update.view.WhichOneof("game"))  # before the start, there are only seats
    title = joined([Text(scene.game.title, "bold"), display.heading(scene)])
    return Group(Rule(title, align="left", style="dim"), *display.body(scene))


def story_line(happening: Happening, me: str) -> RenderableType:
    """A line with chat or a name in it is marked with the seat whose words those are."""
    style = "bold" if happening.kind in HEADLINES else STORY_STYLES.get(happening.kind, "")
    if is_quoting(happening):
        return Quoted(mark_of(happening.seat, happening.kind), happening.text, style)
    line = Text(happening.text, "magenta" if happening.secret else style)
    if me:
        line.highlight_regex(rf"\b{re.escape(me)}\b", "bold underline")
    return line


def choices(scene: Scene, prompt: Prompt, brief: bool) -> Grid:
    """A row for each way to write a move, with what may fill its blanks. `brief` saves lines."""
    grid = Grid.grid(padding=(0, 2))
    grid.add_column(style="bold green", no_wrap=True)
    grid.add_column()
    hand = read_view(scene.update.view).get("hand")
    hand = list(map(str, hand)) if isinstance(hand, list) else []
    described = {choice.verb: choice for choice in prompt.choices}
    is_plain = scene.table.game not in DISPLAYS  # with no primer, its slots need their help too
    for verb, same_verb in groupby(read_prompt(prompt, scene.me).choices, lambda choice: choice.verb):
        term = scene.term(verb.split()[-1])
        meaning = display_of(scene.table.game).hint(scene, verb)
        if term and not brief and not is_plain:
            meaning = term.rule.partition(". ")[2]  # without the first sentence, which says when to play it
        elif not meaning and not brief:
            meaning = _explained(described[verb], verb)
        for written, alike in groupby(same_verb, pattern):
            blanks = dict.fromkeys(_blanks(choice, hand, brief) for choice in alike)
            grid.add_row(Text(f"  {written}"), joined([" or ".join(blanks), Text(meaning, "dim")]))
            meaning = ""
        for slot in described[verb].slots if is_plain and not brief else ():
            if slot.help:
                grid.add_row("", Text(_explained(slot, ""), "dim"))
    return grid


def _explained(part: prompt_pb2.Choice | prompt_pb2.Slot, typed: str) -> str:
    """Its label, unless that is what is typed, and its help."""
    label = "" if part.label.lower() == typed else part.label
    return " - ".join(filter(None, (label, part.help)))


def _blanks(choice: Choice, hand: list[str], brief: bool) -> str:
    blanks = list(filter(None, (_blank(slot, hand) for slot in choice.slots)))
    return (" · " if brief or sum(map(len, blanks)) < 45 else "\n").join(blanks)


def _blank(slot: Slot, hand: list[str]) -> str:
    if isinstance(slot, Range):
        return f"N: {_span(slot.least, slot.most)}"
    if not isinstance(slot, Pick):
        return f"{slot.total} in all, at most " + ", ".join(
            f"{cap} from {seat}" for seat, cap in slot.caps.items()
        )
    options = list(dict.fromkeys(slot.options))
    if not slot.most or (slot.of == "word" and len(options) == 1):
        return ""
    listed = " ".join(options) if len(options) <= LONGEST_LIST else "any"
    if slot.of == "card" and set(options) == set(hand):
        listed = "yours"
    label = slot.name.upper() if slot.of == "word" else slot.of.upper() + "S" * (slot.most > 1)
    return f"{label}: {_span(slot.least, slot.most)} of {listed}" if slot.most > 1 else f"{label}: {listed}"


def _span(least: int, most: int) -> str:
    return str(least) if least == most else f"{least} to {most}"
