"""Finds FACEDOWN_ variables that nothing reads."""

import os
from collections.abc import Iterator
from difflib import get_close_matches

PREFIX = "FACEDOWN_"
OF_CLIENTS = {"HOLD", "NAME", "PASS_AT_ONCE", "PASS_DELAY", "SERVER", "TLS", "TLS_CA", "TOKEN"}


def warnings() -> Iterator[str]:
    """One for each. A value could be a secret, so only names are shown."""
    given = {name.upper().removeprefix(PREFIX) for name in os.environ if name.upper().startswith(PREFIX)}
    if given <= OF_CLIENTS:
        return
    from facedown.settings import Settings  # slow to import, and most players set none of these

    known = OF_CLIENTS | {name.upper() for name in Settings.model_fields}
    for name in sorted(given - known):
        [nearest] = get_close_matches(name, known, 1, cutoff=0)
        yield f"Warning: {PREFIX + name!r} is no setting, and is ignored. The nearest is {PREFIX}{nearest}."
