"""From a Situation to numbers, and from numbers back to a move."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from facedown.bots.cockroach.features import Knowledge, danger_of, harm_of, running_out_of
from facedown.bots.evidence import habit
from facedown.bots.situation import Situation
from facedown.engine import Happening, Move, Seat
from facedown.engine.cockroach.cards import DECKS

ANSWERS = ("accept", "reject", "peek")


@dataclass(slots=True)
class Record:
    """What one seat has been seen to do."""

    truths: int = 0
    lies: int = 0
    accepts: int = 0
    rejects: int = 0
    lately_honest: float = 0


def read_records(seats: Sequence[Seat], happenings: Sequence[Happening]) -> dict[Seat, Record]:
    """Every call shows the card, and so which of the claims made for it were lies."""
    records = {seat: Record() for seat in seats}
    claims: list[Happening] = []
    for each in happenings:
        match each.kind:
            case "offered" | "passed":
                claims.append(each)
            case "accepted":
                records[each.seat].accepts += 1
            case "rejected":
                records[each.seat].rejects += 1
            case "took":
                for claim in claims:
                    record, is_true = records[claim.seat], claim.word in each.cards
                    record.truths += is_true
                    record.lies += not is_true
                    record.lately_honest = record.lately_honest / 2 + is_true - 0.5
                claims.clear()
    return records


def read_knowledge(situation: Situation) -> Knowledge:
    view, options = situation.view, situation.options
    deck = DECKS[options["deck"]]
    ranks, seats = list(deck), [seat["seat"] for seat in view["seats"]]
    face_up = Counter(card for seat in view["seats"] for card in seat["face_up"])
    in_play = [deck[rank] - face_up[rank] for rank in ranks]
    harm = [
        [
            harm_of(options["losing_count"] - seat["face_up"].count(rank), copies)
            for rank, copies in zip(ranks, in_play, strict=True)
        ]
        for seat in view["seats"]
    ]
    records = read_records(seats, situation.happenings).values()
    return Knowledge(
        me=seats.index(situation.seat),
        hand=[view["hand"].count(rank) for rank in ranks],
        in_play=in_play,
        harm=harm,
        danger=[danger_of(harms, in_play) for harms in harm],
        running_out=[
            running_out_of(seat["hand_size"], options["empty_hand"] == "lose") for seat in view["seats"]
        ],
        has_seen=[seat in view["seen"] for seat in seats],
        senders=[seats.index(link["seat"]) for link in view["chain"]],
        claims=[ranks.index(link["claim"]) for link in view["chain"]],
        honesty=[habit(each.truths, each.lies, 0.5) for each in records],
        trust=[habit(each.accepts, each.rejects, 0.5) for each in records],
        lately_honest=[each.lately_honest for each in records],
    )


def targets(known: Knowledge) -> list[int]:
    """The seats to which the card can go."""
    return [seat for seat in range(len(known.has_seen)) if seat != known.me and not known.has_seen[seat]]


def is_surely_a_lie(known: Knowledge) -> bool:
    """Whether the seat can see every copy of the rank that is claimed."""
    return known.in_play[known.claims[-1]] == known.hand[known.claims[-1]]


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
