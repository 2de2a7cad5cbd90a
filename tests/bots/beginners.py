"""Players who have found the easy bot's habits, for `facedown simulate`."""

from facedown.bots import bot_named
from facedown.bots.cockroach.knowledge import is_surely_a_lie, read_knowledge
from facedown.engine import Move


def cockroach(situation):
    """Plays as `easy` does, but believes what could be true, and always lies."""
    known, move = read_knowledge(situation), bot_named("cockroach", "easy")(situation)
    if situation.prompt.offers("accept"):
        return move if is_surely_a_lie(known, known.claims[-1]) else "accept"
    may_lie = sum(map(bool, known.in_play)) > 1
    while may_lie and move.one("claim") == (situation.view["card"] or move.one("card")):
        move = bot_named("cockroach", "easy")(situation)
    return move


def cosmic(situation):
    """Plays as `easy` does, but bets half the pot where that would check."""
    move = bot_named("cosmic", "easy")(situation)
    bet = next((choice for choice in situation.prompt.choices if choice.verb == "bet"), None)
    if move.verb != "check" or bet is None:
        return move
    (amount,) = bet.slots
    return Move("bet", {"amount": min(max(situation.view["pot"] // 2, amount.least), amount.most)})
