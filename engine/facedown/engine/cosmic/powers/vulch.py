from facedown.engine.cosmic import piles
from facedown.engine.cosmic.cards import Cards, is_edict, spelled, without
from facedown.engine.cosmic.hand import Hand, counted
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Power


class Vulch(Power):
    rule = (
        "Picks up every Edict that a seat without Vulch plays or discards. One picked up in closing is "
        "carried into the next hand. As written: every Edict of any other seat."
    )
    when = steps(1, 6)

    def lets_through(self, hand: Hand, player: Player, owner: Player, cards: Cards, played: bool) -> Cards:
        edicts = tuple(filter(is_edict, cards))
        is_spared = owner is player if hand.options.vulch_takes_any_edict else self in owner.rules
        if not edicts or is_spared:
            return cards
        public = edicts if played else ()
        text = (
            f"{player} picks up {spelled(public) if played else counted(len(edicts), 'Edict')} from {owner}."
        )
        hand.tell("picked-up", text, player, owner, cards=public, amount=len(edicts), word=self.name)
        piles.receive(hand, player, edicts)
        if hand.phase == "closing":
            player.keeps_hidden += edicts
        return without(cards, edicts)
