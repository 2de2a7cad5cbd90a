"""One hand of a record as a scenario file, in which to try other moves."""

from collections.abc import Iterable
from typing import Any

import tomli_w

from facedown.audit.checks import Audit
from facedown.audit.story import hand_of
from facedown.table.events import Entry, Moved


def scenario_of(audit: Audit, entries: Iterable[Entry], hand: int, until: int) -> str:
    """With the hand's moves up to event `until`. It keeps the table's generator, so chance falls the same."""
    keys: dict[str, Any] = {}
    moves = []
    for change in audit.walk(entries):
        table, event = audit.table, change.event
        if event.seq > until:
            break
        if isinstance(event.action, Moved) and hand_of(table, change) == hand:
            moves.append(f"{event.seat} {event.action.move}")
        if not keys and (game := table.game) and game.hand == hand:
            keys = {"game": game.name, "rules": game.rules, "generator": game.generator.seed.hex()}
            keys |= game.scenario_keys()
    heading = f"# Hand {hand} of table {audit.table_id}. Change any move, and run: facedown replay FILE\n"
    return heading + tomli_w.dumps(keys | {"moves": moves}, multiline_strings=True)
