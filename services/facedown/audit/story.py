"""A record in sentences: what happened in each hand, who was told, and where the chips went."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from facedown.engine import Happening, Seat
from facedown.table.events import Moved
from facedown.table.fold import Change
from facedown.table.state import Table
from facedown.table.texts import is_quoting

MOVERS = {"player": "{seat} plays", "bot": "{seat}, a bot, plays", "clock": "The clock plays for {seat}"}


@dataclass(frozen=True, slots=True)
class Sentence:
    hand: int  # 0 before the game starts
    seq: int
    at: int
    text: str
    audience: tuple[Seat, ...] | None = None  # as in a Happening: None for everyone
    happening: Happening | None = None  # None for a move, in the notation

    @property
    def kind(self) -> str:
        return self.happening.kind if self.happening else ""

    @property
    def quoted_seat(self) -> Seat:
        """Whose name or chat line it quotes, if anyone's."""
        return self.happening.seat if self.happening and is_quoting(self.happening) else ""

    def is_for(self, viewer: Seat | None) -> bool:
        """With no viewer, all cards are up."""
        return viewer is None or self.audience is None or viewer in self.audience


def hand_of(table: Table, change: Change) -> int:
    """The hand that an event belongs to. One that ends a hand leaves the table in the next."""
    if table.game is None:
        return 0
    return table.game.hand - (change.event.result is not None and not table.over)


def story_of(table: Table, change: Change) -> Iterator[Sentence]:
    event, hand = change.event, hand_of(table, change)
    if isinstance(event.action, Moved) and event.seat:
        mover = MOVERS[event.cause].format(seat=event.seat)
        yield Sentence(hand, event.seq, event.at, f"{mover}: {event.action.move}", (event.seat,))
    for happening in change.happenings:
        if happening.kind == "hand-began":
            hand = happening.amount
        yield Sentence(hand, event.seq, event.at, happening.text, happening.audience, happening)


def named(table: Table, text: str, titles: bool = True) -> str:
    """With "Ann (p1)" for "p1", "Cosmic Zap" for "cosmic-zap" or "cosmic zap", and commas between titles."""
    words = {seat: f"{player.name} ({seat})" for seat, player in table.seating.players.items()}
    for term in (terms := table.game_type.glossary if titles else ()):
        words[term.name] = words[term.name.replace("-", " ")] = term.title
    if any_title := "|".join(re.escape(term.name) for term in terms):
        text = re.sub(rf"\b({any_title}) (?=({any_title})\b)", r"\1, ", text)
    any_word = "|".join(map(re.escape, words))
    return re.sub(rf"(?<![\w-])({any_word})(?![\w-])", lambda word: words[word[0]], text) if words else text


def named_sentence(table: Table, sentence: Sentence) -> str:
    """What a person wrote is left as it is. So is the "chosen" of "p1 has chosen", which is no power."""
    if (happening := sentence.happening) is None:
        return named(table, sentence.text)
    if is_quoting(happening):
        return sentence.text
    return named(table, sentence.text, titles=bool(happening.cards or happening.word))


def ledger_of(table: Table, change: Change) -> list[str]:
    """How the hand that this event ends was settled. All of it is public."""
    result = change.event.result
    return table.game.describe_result(result) if table.game and result else []


def secret_text(text: str, audience: Sequence[Seat] | None) -> str:
    return f"({', '.join(audience)} only) {text}" if audience else text


def narrated(seq: int, at: int, texts: Iterable[str]) -> Iterator[str]:
    """One event's sentences in a column, beside its number and time."""
    margin = f"{seq:5}  {moment(at)[11:]}  "
    for text in texts:
        yield margin + text
        margin = " " * len(margin)


def moment(millis: int) -> str:
    time = datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=millis)
    return f"{time:%Y-%m-%d %H:%M:%S}.{millis % 1000:03}"
