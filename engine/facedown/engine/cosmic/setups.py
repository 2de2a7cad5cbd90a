"""The start of a game's first hand, dealt or taken from a scenario; and any hand written out as one."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, TypeVar

from facedown.engine.choices import Seat, shown
from facedown.engine.cosmic.between_hands import HandStart, SeatStart
from facedown.engine.cosmic.cards import Cards, in_order
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.options import CosmicOptions, CosmicSetup
from facedown.engine.cosmic.powers import POWERS
from facedown.engine.cosmic.vocabulary import LEXICON
from facedown.engine.errors import BadSetup
from facedown.engine.generator import Generator
from facedown.engine.notation import unknown
from facedown.renamed import renamed_parameters

T = TypeVar("T")

NONE = "none"


def first_start(
    seats: tuple[Seat, ...], options: CosmicOptions, setup: CosmicSetup, generator: Generator
) -> HandStart:
    """Whatever the set-up leaves open is dealt."""

    def each(key: str, listed: Sequence[T], rest: Sequence[T]) -> list[T]:
        if len(listed) > len(seats):
            raise BadSetup(f"'{key}' lists {len(listed)} seats, but the table has {len(seats)}.")
        return [*listed, *rest][: len(seats)]

    blanks = [""] * len(seats)
    listed = _names(setup.powers, "a power", POWERS)
    incarnations = each("incarnations", _names(setup.incarnations, "a power", POWERS), blanks)
    pool = sorted(set(options.powers) - {*listed, *incarnations})
    powers = each("powers", listed, generator.dice("powers").shuffled(pool) + blanks)
    stacks = [starting_stack(name, options) for name in powers]
    chips = each("chips", setup.chips, stacks[len(setup.chips) :])
    givers = each("givers", _names(setup.givers, "a seat", seats), blanks)
    hands = [_read(text) for text in each("hands", setup.hands, blanks)]
    top = _read(setup.deck)
    _check_cards([*hands, top], options)
    starts = map(SeatStart, chips, powers, incarnations, givers, map(in_order, hands))
    start = HandStart(
        setup.hand_number,
        setup.dealer or seats[-1],
        dict(zip(seats, starts, strict=True)),
        setup.dead_money,
        top,
        dealt_in=tuple(filter(None, _names(setup.dealt_in, "a seat", seats))),
    )
    _check_position(start, options)
    return start


def starting_stack(power: str, options: CosmicOptions) -> int:
    """Where a power lasts only a hand, the first one has no say in the stack."""
    if not power or options.redeal_powers:
        return options.chips
    return POWERS[power].starting_chips(options.chips) - options.handicap.get(power, 0)


def _read(text: str) -> Cards:
    return tuple([card for line in text.splitlines() for card in LEXICON.cards(line)])


def _write(cards: Cards) -> str:
    """In lines short enough to be read back, however many cards there are."""
    return "\n".join(" ".join(cards[start : start + 40]) for start in range(0, len(cards), 40))


def _names(listed: list[str], what: str, known: Collection[str]) -> list[str]:
    names = ["-".join(name.lower().split()) for name in listed]
    for name in names:
        if name != NONE and name not in known:
            raise BadSetup(str(unknown(name, what, known)))
    return ["" if name == NONE else name for name in names]


def _check_cards(piles: list[Cards], options: CosmicOptions) -> None:
    for card, count in Counter(card for pile in piles for card in pile).items():
        if count > (copies := options.deck.get(card, 0)):
            raise BadSetup(f"The set-up lists {count} of {card}, but the deck has {copies}.")


def _check_position(start: HandStart, options: CosmicOptions) -> None:
    if sum(map(start.plays, start.seats)) < 2:
        raise BadSetup("At least two seats must have chips.")
    if start.dealer not in start.seats:
        raise BadSetup(f"The dealer {shown(start.dealer)} is not a seat at this table.")
    if start.number > options.hands:
        raise BadSetup(f"There is no hand {start.number} in a game of {options.hands}.")


@renamed_parameters(table="start")
def written_out(start: HandStart, hand: Hand) -> dict[str, Any]:
    """The keys of a scenario file that starts where `hand` did."""
    seats, (hands, deck) = start.seats.values(), hand.dealt
    keys: dict[str, Any] = {
        "options": hand.options.model_dump(exclude_defaults=True),
        "powers": [each.power or NONE for each in seats],
        "chips": [each.chips for each in seats],
        "hands": [_write(cards) for cards in hands],
        "deck": _write(deck),
        "hand_number": start.number,
        "dealer": start.dealer,
        "dead_money": start.dead_money,
    }
    if any(each.incarnation for each in seats):
        keys["incarnations"] = [each.incarnation or NONE for each in seats]
    if any(each.giver for each in seats):
        keys["givers"] = [each.giver or NONE for each in seats]
    if start.dealt_in:
        keys["dealt_in"] = list(start.dealt_in)
    return keys


# Released names
first_table = first_start
