"""The easy bot of Cockroach Poker: it goes by the cards on the table, and remembers nothing."""

from facedown.bots.cockroach.features import targets
from facedown.bots.cockroach.knowledge import is_surely_a_lie, peeked_rank, read_knowledge, sending
from facedown.bots.situation import Situation
from facedown.engine import Move

# The habits that a beginner can find out and use.
HONESTY = 0.7
TRUST = 0.6
PEEKING = 0.5


def easy(situation: Situation) -> Move:
    known, random = read_knowledge(situation), situation.random
    harm = known.harm[known.me]
    if situation.prompt.offers("accept"):
        if is_surely_a_lie(known, known.claims[-1]):
            return Move("reject")
        if harm[known.claims[-1]] == 1:  # accepting cannot bring it the rank that is claimed
            return Move("accept")
        if situation.prompt.offers("peek") and random.random() < PEEKING:
            return Move("peek")
        return Move("accept" if random.random() < TRUST else "reject")
    card = peeked_rank(situation)
    if card < 0:
        held = [rank for rank, copies in enumerate(known.hand) if copies]
        card = random.choice([rank for rank in held if harm[rank] < 1] or held)
    lies = [rank for rank, copies in enumerate(known.in_play) if copies and rank != card]
    claim = card if random.random() < HONESTY or not lies else random.choice(lies)
    worst = max(known.harm[seat][card] for seat in targets(known))
    target = random.choice([seat for seat in targets(known) if known.harm[seat][card] == worst])
    return sending(situation, target, card, claim)
