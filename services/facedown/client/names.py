"""A happening's sentence with people's names, by the rule in docs/api.md."""

import re

from facedown.table.texts import is_quoting
from facedown.v1.table_pb2 import Happening, Table

SEAT = re.compile(r"(?<![\w-])p[0-9]+(?![\w-])", re.ASCII)


def with_names(happening: Happening, table: Table) -> str:
    """Names come from other people: show the result as text."""
    if is_quoting(happening):
        return happening.text
    names = {player.seat: player.name for player in table.players}
    return SEAT.sub(lambda seat: names.get(seat[0]) or seat[0], happening.text)
