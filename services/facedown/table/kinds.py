"""The kinds of happening that a table tells of, whatever its game."""

from facedown.engine import Happening

TABLE_KINDS = frozenset((
    "away", "banned", "chat", "closed", "created", "entropy-left-out", "erased", "extended", "inspected",
    "joined", "left", "reissued", "rekeyed", "removed", "returned", "revealed", "rotated", "started",
    "stood-in", "timed-out",
))  # fmt: skip


def is_about_the_table(happening: Happening) -> bool:
    """The kind alone does not say: Cosmic Poker's chips are "left" with no seat, and "returned" by amount."""
    kind = happening.kind
    is_chips = (kind == "left" and not happening.seat) or (kind == "returned" and happening.amount > 0)
    return kind in TABLE_KINDS and not is_chips
