"""Moves as one line of text: written in a canonical spelling, read however people type them."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from facedown.engine.choices import Choice, Move, Pick, Range, Seat, Slot, Split, Value, Values, shown
from facedown.engine.errors import UnreadableMove

LONGEST_LINE = 1000
LONGEST_NAME = 4  # words, as in "three of a kind"

is_seat = re.compile(r"p[0-9]{1,2}").fullmatch
is_number = re.compile(r"-?[0-9]{1,12}").fullmatch


class Lexicon:
    """A game's verbs, and the names of its cards and words, with other ways to type them."""

    def __init__(self, verbs: Iterable[str], names: Iterable[str], aliases: Mapping[str, str]) -> None:
        self.verbs = tuple(verbs)
        self._names = {name.lower(): name for name in names} | dict(aliases)
        self.names = tuple(sorted(set(self._names.values())))
        # "power trader" may be typed as "trader"
        self._verbs = {verb.split()[-1]: verb for verb in self.verbs} | {verb: verb for verb in self.verbs}
        self._families = {verb.split()[0] for verb in self.verbs if " " in verb}
        self._phrases = {name for name in (*self._names, *self._verbs) if "-" in name}

    def recall(self, text: str) -> Move | None:
        """Always a miss: a lexicon caches nothing. Kept for programs written against version 1."""
        return None

    def remember(self, text: str, move: Move) -> None:
        """Does nothing. See `recall`."""

    def words(self, text: str) -> list[str]:
        """The words of a line in lower case, with "Cosmic Zap" joined as "cosmic-zap"."""
        if len(text) > LONGEST_LINE:
            raise UnreadableMove(f"A line is at most {LONGEST_LINE} characters long.")
        typed = text.lower().replace(",", " ").split()
        words = []
        while typed:
            sizes = range(min(LONGEST_NAME, len(typed)), 1, -1)
            size = next((n for n in sizes if "-".join(typed[:n]) in self._phrases), 1)
            words.append("-".join(typed[:size]))
            del typed[:size]
        return words

    def verb(self, text: str) -> tuple[str, list[str]]:
        """The verb of a line, and the words after it."""
        words = self.words(text)
        if not words:
            raise UnreadableMove("The move is empty.")
        size = 2 if words[0] in self._families else 1
        verb = " ".join(words[:size])
        if verb not in self._verbs:
            raise unknown(verb, "a move of this game", self._verbs)
        return self._verbs[verb], [word for word in words[size:] if word != "to"]

    def name(self, word: str, what: str = "card") -> str:
        if word not in self._names:
            raise unknown(word, f"a {what}", self._names)
        return self._names[word]

    def cards(self, text: str) -> list[str]:
        return [self.name(word) for word in self.words(text)]


def unknown(word: str, what: str, known: Iterable[str]) -> UnreadableMove:
    nearest = get_close_matches(word[:LONGEST_LINE], list(known), n=1, cutoff=0.5)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    return UnreadableMove(f"{shown(word)} is not {what}.{hint}")


class Reader:
    """Reads the words after a verb into the slots of one choice, first to last."""

    def __init__(self, lexicon: Lexicon, choice: Choice, words: list[str]) -> None:
        self._lexicon = lexicon
        self._choice = choice
        self._words = list(words)
        self._prefixes = {slot.prefix for slot in choice.slots}

    def read(self, slot: Slot) -> Value | None:
        if slot.prefix and self._words:
            if self._words[0] != slot.prefix:
                raise self._unreadable(f"Expected '{slot.prefix}', not {shown(self._words[0])}")
            del self._words[0]
        match slot:
            case Range():
                return self._number(slot)
            case Split():
                return self._shares(slot)
            case Pick():
                return self._picks(slot)

    def finish(self) -> None:
        if self._words:
            raise self._unreadable(f"{shown(self._words[0])} is one word too many")

    def _next(self, slot: Slot) -> str:
        if not self._words:
            raise self._unreadable(f"The {slot.name} is missing")
        return self._words.pop(0)

    def _number(self, slot: Slot) -> int:
        if not is_number(word := self._next(slot)):
            raise self._unreadable(f"{shown(word)} is not a whole number")
        return int(word)

    def _seat(self, slot: Slot) -> Seat:
        if not is_seat(word := self._next(slot)):
            raise self._unreadable(f"{shown(word)} is not a seat, such as p2")
        return word

    def _shares(self, slot: Split) -> dict[Seat, int]:
        shares: dict[Seat, int] = {}
        while self._words:
            if (seat := self._seat(slot)) in shares:
                raise self._unreadable(f"{seat} is named twice")
            shares[seat] = self._number(slot)
        return shares

    def _picks(self, slot: Pick) -> tuple[str, ...]:
        picks = []
        while self._words and self._words[0] not in self._prefixes:
            picks.append(self._pick(slot))
            if slot.least == slot.most == 1 and self._is_followed(slot):
                break
        if slot.least and not picks:
            raise self._unreadable(f"The {slot.name} is missing")
        return tuple(picks)

    def _is_followed(self, slot: Pick) -> bool:
        return slot is not self._choice.slots[-1]

    def _pick(self, slot: Pick) -> str:
        if slot.of == "seat":
            return self._seat(slot)
        if slot.of == "card" and self._is_followed(slot) and all(map(_is_one_card, self._choice.slots)):
            # One card for each of several slots: they may be typed in any order.
            self._words.sort(key=lambda word: self._lexicon.name(word) not in slot.options)
        return self._lexicon.name(self._next(slot), "card" if slot.of == "card" else slot.name)

    def _unreadable(self, fault: str) -> UnreadableMove:
        return UnreadableMove(f"{fault}. Write: {pattern(self._choice)}")


def _is_one_card(slot: Slot) -> bool:
    return isinstance(slot, Pick) and slot.of == "card" and slot.least == slot.most == 1 and not slot.prefix


def write(choice: Choice, values: Values) -> str:
    """The canonical spelling of a legal move."""
    words = [choice.verb]
    for slot in choice.slots:
        value = values.get(slot.name, ())
        if slot.prefix and value != ():
            words.append(slot.prefix)
        if isinstance(value, tuple):
            words += value
        elif isinstance(value, int):
            words.append(str(value))
        else:
            words += (f"{seat} {share}" for seat, share in value.items())
    return " ".join(words)


def pattern(choice: Choice) -> str:
    """How a choice is typed, such as `offer SEAT CARD as CLAIM`."""
    return " ".join([choice.verb, *map(_placeholder, choice.slots)])


def _placeholder(slot: Slot) -> str:
    match slot:
        case Range():
            blank = "N"
        case Split():
            blank = "SEAT N ..."
        case Pick(of="word"):
            blank = slot.options[0] if len(slot.options) == 1 else slot.name.upper()
        case Pick():
            blank = slot.of.upper() + "S" * (slot.most > 1)
    text = f"{slot.prefix} {blank}".strip()
    return f"[{text}]" if isinstance(slot, Pick) and not slot.least else text
