"""The tables in docs/cosmic-poker.md that come from the code.

Rewrite them: python -m tests.engine.cosmic.manual
"""

from collections.abc import Iterable
from pathlib import Path

from facedown.engine.cosmic import Cosmic, CosmicOptions
from facedown.engine.cosmic.cards import ATTACK_COPIES, DECK
from facedown.engine.cosmic.edicts import EDICTS
from facedown.engine.cosmic.powers import POWERS
from facedown.engine.cosmic.units import Unit

PAGE = Path(__file__).parents[3] / "docs" / "cosmic-poker.md"


def table(head: Iterable[object], *rows: Iterable[object]) -> str:
    cells = [[str(cell).replace("|", r"\|") for cell in row] for row in (head, *rows)]
    lines = [f"| {' | '.join(row)} |\n" for row in cells]
    return "".join([lines[0], "|---" * len(cells[0]) + "|\n", *lines[1:]])


def unit_cells(unit: Unit) -> list[str]:
    move = "" if unit.usage is None else f"`{f'{unit.verb} {unit.usage}'.strip()}`"
    return [unit.when.text, move, unit.rule]


def tables() -> dict[str, str]:
    defaults = {"max_bet": "none", "powers": "all", "deck": "as above", "handicap": "none"}
    return {
        "attacks": table(["Attack", *ATTACK_COPIES], ["Copies", *ATTACK_COPIES.values()]),
        "powers": table(
            ["Power", "When", "Move", "Rule"], *([unit.title, *unit_cells(unit)] for unit in POWERS.values())
        ),
        "edicts": table(
            ["Edict", "Copies", "When", "Move", "Rule"],
            *([unit.title, DECK[name], *unit_cells(unit)] for name, unit in EDICTS.items()),
        ),
        "options": table(
            ["Option", "Default", "Meaning"],
            *(
                [
                    f"`{name}`",
                    defaults.get(name, "off" if field.default is False else field.default),
                    field.description,
                ]
                for name, field in CosmicOptions.model_fields.items()
            ),
        ),
        "presets": table(
            ["Preset", "Meaning"], *([f"`{name}`", each.description] for name, each in Cosmic.presets.items())
        ),
    }


def current(page: str) -> str:
    for name, text in tables().items():
        start = page.index(marker := f"<!-- {name} -->\n") + len(marker)
        page = f"{page[:start]}\n{text}\n{page[page.index('<!-- end -->', start) :]}"
    return page


if __name__ == "__main__":
    PAGE.write_text(current(PAGE.read_text()))
