"""A game's options on the command line."""

import json
from typing import Any

from facedown.engine import BadSetup
from facedown.engine.choices import shown


def parse_option(text: str) -> tuple[str, Any]:
    """The value is JSON, such as 6 or ["mind", "aura"], or else a word."""
    name, equals, value = text.partition("=")
    if not equals:
        raise BadSetup(f"Write an option as NAME=VALUE, not {shown(text)}.")
    name = name.strip().replace("-", "_")
    try:
        return name, json.loads(value)
    except (ValueError, RecursionError):
        return name, value.strip()
