"""A bot that plays by the odds of the dice that it cannot see."""

from math import comb

from facedown.bots import Situation
from facedown.engine import Move, Pick, Range


def chance(situation: Situation, count: int, face: str) -> float:
    """That the cups hold at least `count` of the face, given the seat's own dice."""
    matching = {face, "1"} if situation.options["wild_ones"] else {face}
    own, p = situation.view["hand"], len(matching) / 6
    unseen = sum(each["dice"] for each in situation.view["seats"]) - len(own)
    needed = max(0, count - sum(die in matching for die in own))
    return sum(comb(unseen, k) * p**k * (1 - p) ** (unseen - k) for k in range(needed, unseen + 1))


def odds(situation: Situation) -> Move:
    """Makes the move that is likeliest to hold, with a little noise so that its bids hide its dice."""
    moves = []
    for choice in situation.prompt.choices:
        match choice.slots:
            case (Range(least=count), Pick(options=faces)):
                for face in faces:
                    moves.append(
                        (chance(situation, count, face), Move("bid", {"count": count, "face": (face,)}))
                    )
            case _:
                bid = situation.view["bid"]
                moves.append((1 - chance(situation, bid["count"], bid["face"]), Move("challenge")))
    return max(moves, key=lambda each: each[0] + situation.random.uniform(0, 0.15))[1]


BOTS = {"odds": odds}
