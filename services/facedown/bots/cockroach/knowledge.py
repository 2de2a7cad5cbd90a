"""From a Situation to numbers, and from numbers back to a move."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from facedown.bots.cockroach.features import Knowledge, danger_of, harm_of, running_out_of
from facedown.bots.cockroach.habits import note_round
from facedown.bots.situation import Situation
from facedown.engine import Happening, Move, Seat
from facedown.engine.cockroach.cards import DECKS

ANSWERS = ("accept", "reject", "peek")

_harm_of = cache(harm_of)


class Memory:
    """Goes through the rounds that a seat remembers, since a habit is judged by what was then at stake."""

    def __init__(self, deck: Mapping[str, int], losing_count: int, piles: Sequence[Sequence[str]]) -> None:
        """`piles` are the face-up cards before those rounds."""
        everyone = [card for pile in piles for card in pile]
        self.in_play = [copies - everyone.count(rank) for rank, copies in deck.items()]
        self._short = [[losing_count - pile.count(rank) for rank in deck] for pile in piles]
        self.harm = [list(map(_harm_of, short, self.in_play)) for short in self._short]
        self.honesty, self.trust = [[0.0] * 3 for _ in piles], [[0.0] * 3 for _ in piles]

    def follow(self, happenings: Iterable[Happening], seats: list[Seat], ranks: list[str]) -> None:
        path: list[int] = []
        claims: list[int] = []
        for each in happenings:
            match each.kind:
                case "offered" | "passed":
                    path.append(seats.index(each.seat))
                    claims.append(ranks.index(each.word))
                case "accepted" | "rejected" as call:
                    path.append(seats.index(each.seat))
                case "took":
                    card = ranks.index(each.cards[0])
                    if claims:
                        note_round(
                            self.honesty, self.trust, self.harm, path, claims, card, call == "accepted"
                        )
                    self._take(seats.index(each.seat), card)
                    path, claims = [], []

    def _take(self, seat: int, card: int) -> None:
        self._short[seat][card] -= 1
        self.in_play[card] -= 1
        for harms, short in zip(self.harm, self._short, strict=True):
            harms[card] = _harm_of(short[card], self.in_play[card])


def read_knowledge(situation: Situation) -> Knowledge:
    view, options = situation.view, situation.options
    deck, piles = DECKS[options["deck"]], {seat["seat"]: list(seat["face_up"]) for seat in view["seats"]}
    ranks, seats = list(deck), list(piles)
    for each in situation.happenings:
        if each.kind == "took":
            piles[each.seat].remove(each.cards[0])
    memory = Memory(deck, options["losing_count"], list(piles.values()))
    memory.follow(situation.happenings, seats, ranks)
    senders = [seats.index(link["seat"]) for link in view["chain"]]
    return Knowledge(
        me=seats.index(situation.seat),
        hand=[view["hand"].count(rank) for rank in ranks],
        in_play=memory.in_play,
        harm=memory.harm,
        danger=[danger_of(harms, memory.in_play) for harms in memory.harm],
        running_out=[
            running_out_of(seat["hand_size"] + (place in senders[:1]), options["empty_hand"] == "lose")
            for place, seat in enumerate(view["seats"])
        ],
        senders=senders,
        claims=[ranks.index(link["claim"]) for link in view["chain"]],
        honesty=memory.honesty,
        trust=memory.trust,
    )


def is_surely_a_lie(known: Knowledge, claim: int) -> bool:
    """Whether the seat can see every copy of that rank."""
    return known.in_play[claim] == known.hand[claim]


def peeked_rank(situation: Situation) -> int:
    """The card that the seat must pass on, or -1 if it is to offer one of its own."""
    card = situation.view["card"]
    return list(DECKS[situation.options["deck"]]).index(card) if card else -1


def sending(situation: Situation, target: int, card: int, claim: int) -> Move:
    ranks = list(DECKS[situation.options["deck"]])
    values = {"target": (situation.view["seats"][target]["seat"],), "claim": (ranks[claim],)}
    return (
        Move("pass", values) if situation.view["card"] else Move("offer", values | {"card": (ranks[card],)})
    )
