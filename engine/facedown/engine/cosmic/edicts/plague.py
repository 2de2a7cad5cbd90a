from facedown.engine.choices import Choice, Move, Pick, Slot
from facedown.engine.cosmic import piles
from facedown.engine.cosmic.asks import Ask, Flow, Offer
from facedown.engine.cosmic.cards import faces, is_attack, is_compromise, is_edict
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Edict, Play, target

FINE = 3
KINDS = {"attack": is_attack, "compromise": is_compromise, "edict": is_edict}
RULE = "Plague takes one Attack, one Compromise and one Edict, as far as the seat has them"


class Plague(Edict):
    rule = (
        "A seat pays 3 chips as dead money, and discards an Attack, a Compromise and an Edict of its choice. "
        "As written: the chips are part of its stake."
    )
    when = steps(1, 4)
    usage = "SEAT"

    def slots(self, hand: Hand, player: Player) -> tuple[Slot, ...]:
        return (target(hand.others(player)),)

    def resolve(self, hand: Hand, play: Play) -> Flow[None]:
        victim = play.target
        fine = min(FINE, victim.chips)
        hand.tell("fined", f"{victim} pays {fine} into the pot.", victim, amount=fine, word=self.name)
        hand.spend(victim, fine)
        if hand.options.plague_adds_to_stake:
            victim.stake.add(fine)
        else:
            hand.dead_money += fine
        _, move = yield Ask("discard", [victim], _one_of_each, f"{RULE}.")
        piles.discard(hand, victim, tuple([card for kind in KINDS for card in move.many(kind)]))


def _one_of_each(player: Player) -> Offer:
    """The default is the lowest of each kind."""
    held = {kind: faces(filter(fits, player.cards)) for kind, fits in KINDS.items()}
    slots = tuple([Pick(kind, "card", cards, rule=RULE) for kind, cards in held.items() if cards])
    return (Choice("discard", slots),), Move("discard", {slot.name: slot.options[:1] for slot in slots})
