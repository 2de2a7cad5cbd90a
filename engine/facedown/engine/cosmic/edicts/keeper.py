from facedown.engine.cosmic.cards import Cards, is_edict, without
from facedown.engine.cosmic.hand import Hand, counted
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Edict, Play


class Keeper(Edict):
    rule = (
        "The next Edicts that the player discards to draw earn replacements but stay in its hand. Failing "
        "that, whatever Edicts it ends the hand with are kept for the next."
    )
    when = steps(1, 6)
    usage = ""

    def resolve(self, hand: Hand, play: Play) -> None:
        play.player.marks.append(self)
        hand.tell("marked", f"{play.player} will keep its Edicts.", play.player, word=self.name)

    def parts_with(self, hand: Hand, player: Player, cards: Cards) -> Cards:
        kept = tuple(filter(is_edict, cards))
        if kept:
            player.marks.remove(self)
            text = f"{player} keeps {counted(len(kept), 'Edict')}."
            hand.tell("kept", text, player, amount=len(kept), word=self.name)
        return without(cards, kept)

    def before_carrying(self, hand: Hand, player: Player) -> None:
        player.keeps_hidden += tuple(filter(is_edict, player.hidden))
        player.keeps_shown += tuple(filter(is_edict, player.shown))
