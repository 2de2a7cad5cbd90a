"""A move made in steps, each one token: its verb, then its seats, cards, words and digits."""

from collections import Counter
from collections.abc import Generator, Sequence
from typing import TypeAlias, TypeVar

from facedown.engine import Choice, Lexicon, Move, Pick, Range, Seat, Split, Value
from facedown.engine.choices import Values

T = TypeVar("T")

Token: TypeAlias = tuple[str, str]  # what it is, and which: ("verb", "offer"), ("seat", "p2"), ("digit", "7")
Question: TypeAlias = tuple[str, Sequence[Token]]  # the slot that is being filled, and the tokens allowed
Steps: TypeAlias = Generator[Question, Token, T]

DONE = ("slot", "done")
DIGITS = [("digit", str(digit)) for digit in range(10)]


def tokens_of(lexicon: Lexicon, seats: Sequence[Seat]) -> list[Token]:
    """Every token that a move at this table can need."""
    verbs = [("verb", verb) for verb in sorted(set(lexicon.verbs))]
    names = [("name", name) for name in lexicon.names]
    return [*verbs, *(("seat", seat) for seat in seats), *names, *DIGITS, DONE]


class Draft:
    """A move in the making. A token is allowed exactly if some legal move goes on with it.

    After the first step, a token that is the only one allowed is taken unasked.
    """

    def __init__(self, choices: Sequence[Choice]) -> None:
        self.taken: list[Token] = []
        self.move: Move | None = None
        self._open = [(steps, next(steps)) for steps in map(_steps, choices)]
        self._gather()

    def take(self, token: Token) -> None:
        """One of `allowed`. Sets `move` once it is complete."""
        self._advance(token)
        while self.move is None and len(self.allowed) == 1:
            self._advance(self.allowed[0])

    def _advance(self, token: Token) -> None:
        """Choices that share a verb stay open side by side, for as long as the tokens fit them."""
        self.taken.append(token)
        still_open, complete = [], []
        for steps, (_, allowed) in self._open:
            if token in allowed:
                try:
                    still_open.append((steps, steps.send(token)))
                except StopIteration as end:
                    complete.append(end.value)
        if complete and not still_open:
            self.move = complete[0]
        elif complete:  # a longer move begins with this one
            ending = _ending(complete[0])
            still_open.append((ending, next(ending)))
        self._open = still_open
        self._gather()

    def _gather(self) -> None:
        self.slot = self._open[0][1][0] if self._open else ""
        self.allowed = list(dict.fromkeys([token for _, (_, tokens) in self._open for token in tokens]))


def _steps(choice: Choice) -> Steps[Move]:
    yield "", [("verb", choice.verb)]
    values: dict[str, Value] = {}
    for slot in choice.slots:
        if isinstance(slot, Pick):
            values[slot.name] = yield from _picks(slot, values)
        elif isinstance(slot, Range):
            values[slot.name] = yield from _number(slot.name, slot.least, slot.most)
        else:
            values[slot.name] = yield from _shares(slot)
    return Move(choice.verb, values)


def _ending(move: Move) -> Steps[Move]:
    yield "", [DONE]
    return move


def _picks(slot: Pick, earlier: Values) -> Steps[tuple[str, ...]]:
    kind, most = "seat" if slot.of == "seat" else "name", slot.bound(earlier)
    left, picks = Counter(slot.options), list[str]()
    while len(picks) < most:
        tokens = [(kind, option) for option, copies in left.items() if copies]
        token = yield slot.name, [*tokens, DONE] if len(picks) >= slot.least else tokens
        if token == DONE:
            break
        picks.append(token[1])
        left[token[1]] -= 1
    return tuple(picks)


def _number(name: str, least: int, most: int) -> Steps[int]:
    """Its digits from the left, with no leading zero, then DONE."""
    text = ""
    while True:
        tokens = [digit for digit in DIGITS if _can_begin(text + digit[1], least, most)]
        if text and least <= int(text) <= most:
            tokens.append(DONE)
        token = yield name, tokens
        if token == DONE:
            return int(text)
        text += token[1]


def _can_begin(text: str, least: int, most: int) -> bool:
    """Whether some number from `least` to `most` is written with this beginning."""
    if text[0] == "0":
        return text == "0" and least == 0
    low = high = int(text)
    while low <= most:
        if high >= least:
            return True
        low, high = low * 10, high * 10 + 9
    return False


def _shares(slot: Split) -> Steps[dict[Seat, int]]:
    """Each seat in turn, then its share."""
    shares = {}
    owed, room = slot.total, sum(slot.caps.values())
    for seat, cap in slot.caps.items():
        room -= cap
        yield slot.name, [("seat", seat)]
        shares[seat] = yield from _number(slot.name, max(0, owed - room), min(cap, owed))
        owed -= shares[seat]
    return shares
