"""A player's name or chat line, made ready to be kept beside its event."""

import secrets

from facedown.table import fairness
from facedown.table.entries import Text


def salted(words: str) -> tuple[Text, str]:
    """The text and its hash. Once the salt is erased, no guess can be tried against that hash."""
    text = Text(words, secrets.token_bytes(fairness.SALT_BYTES))
    return text, fairness.text_hash(*text)
