"""What people write: names and chat. A player's is kept out of the chain, so that it can be erased."""

from typing import Protocol

from facedown.engine import Happening, Seat
from facedown.table import fairness
from facedown.table.entries import Text
from facedown.table.events import LONGEST_LINE, LONGEST_NAME, Action, Chatted, Joined
from facedown.table.refusals import Refusal
from facedown.table.state import Table

_QUOTING = frozenset(("joined", "chat", "left", "returned", "removed"))


class AnyHappening(Protocol):
    """The engine's or the API's."""

    @property
    def kind(self) -> str: ...
    @property
    def seat(self) -> str: ...
    @property
    def word(self) -> str: ...


def is_quoting(happening: AnyHappening) -> bool:
    """Whether its sentence quotes a name or a chat line.

    The kind alone does not say: Cosmic Poker's chips are "left" with no seat, and "returned" with no word.
    """
    kind = happening.kind
    return kind in _QUOTING and bool(happening.seat) and (kind != "returned" or bool(happening.word))


def check(action: Action, text: Text) -> None:
    if not isinstance(action, Joined | Chatted) or action.text_hash != fairness.text_hash(*text):
        raise Refusal("BAD_REQUEST", "The text beside it does not have the hash that it holds.")
    if len(text.words) > (LONGEST_NAME if isinstance(action, Joined) else LONGEST_LINE):
        raise Refusal("BAD_REQUEST", "The text beside it is too long.")


def chat(table: Table, seat: Seat, chatted: Chatted, text: Text | None) -> Happening:
    player = table.seating.person(seat)
    if bool(player.player_id) != bool(chatted.text_hash) or (chatted.text_hash and chatted.text):
        raise Refusal("BAD_REQUEST", "A player's chat is kept out of its event, and no other chat is.")
    table.social_events += 1
    if chatted.text_hash and not text:
        return Happening("chat", f"{player.name} ({seat}) said something that has been erased.", seat)
    words = text.words if text else chatted.text
    return Happening("chat", f"{player.name} ({seat}): {words}", seat, word=words)
