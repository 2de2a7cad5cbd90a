"""Games that each break one contract."""

from itertools import count

from facedown.engine import Choice, Happening, IllegalMove, Move, Pick, Place, Range, Step, Turn
from facedown.engine.cockroach import Cockroach
from facedown.engine.cosmic import Cosmic


class Released(Cockroach):
    """With none of the hooks for secrecy, like a game written against version 1."""

    reveals = None

    def redeal_unseen(self, viewer, dice):
        return False


class SortsSeatsByCard:
    def public_view(self):
        return {**super().public_view(), "order": sorted(self.seats, key=lambda s: self.hands[s][:3])}


class ShowsNeighboursHand:
    def private_view(self, seat):
        return {**super().private_view(seat), "next": self.hands[self._clockwise_from(seat)[1]][:]}


class KeepsTheCardInTheChain:
    def _send(self, offer, seat, move):
        sent = super()._send(offer, seat, move)
        offer.chain[-1]["card"] = offer.card
        return sent


class LooksAloud:
    def _look(self, offer, seat):
        return super()._look(offer, seat)._replace(audience=None)


class LetsTheTargetLook:
    def _look(self, offer, seat):
        return super()._look(offer, seat).only_for(seat, offer.chain[-1]["target"])._replace(kind="hint")


class DealsAloud:
    def start(self, setup=None):
        return Step([each._replace(audience=None) for each in super().start(setup).happenings])


class SaysWhoLies:
    def _send(self, offer, seat, move):
        return super()._send(offer, seat, move)._replace(amount=int(move.one("claim") < offer.card))


class DefaultKnows:
    def _offer(self, seat):
        choices, default = super()._offer(seat)
        return choices, Move("reject") if default.verb == "accept" and self.offer.card < "8" else default


class TurnCountsKings:
    def _ask(self, seat):
        self.turns += self.hands[seat].count("K")
        super()._ask(seat)


class RefusalNamesTheCard:
    def _why_not(self, seat, verb):
        return f"The {self.offer.card} is on offer." if self.offer else super()._why_not(seat, verb)


class LooksWithTheSender(Cockroach):
    def _look(self, offer, seat):
        return super()._look(offer, seat).only_for(seat, offer.chain[0]["seat"])


class ShowsMoreThanTheCard(Cockroach):
    def play(self, seat, move):
        step = super().play(seat, move)
        hand = " ".join(self.hands[seat])
        told = [each._replace(text=hand) if each.kind == "took" else each for each in step.happenings]
        return Step(told, step.result)


class ResultListsHands(Cockroach):
    def play(self, seat, move):
        step = super().play(seat, move)
        if move.verb == "peek":
            step.result = {"hands": {seat: hand[:] for seat, hand in self.hands.items()}}
        return step


class DiscardsAloud(Cosmic):
    def play(self, seat, move):
        step = super().play(seat, move)
        told = [each._replace(audience=None) if each.kind == "lost" else each for each in step.happenings]
        return Step(told, step.result)


class IgnoresHands(Released):
    def start(self, setup=None):
        return super().start()


class Endless(Cockroach):
    def play(self, seat, move):
        self._ask(seat)
        return Step([])


class EndsWithoutResult(Cockroach):
    def play(self, seat, move):
        return Step(super().play(seat, move).happenings)


class CountsPlacesFromZero(Cockroach):
    def final_places(self, result):
        return [Place(seat, place - 1) for seat, place, _ in super().final_places(result)]


class Raises(Cockroach):
    def _call(self, offer, seat, believes):
        return {}[offer.card]


class DefaultsStall(Cockroach):
    def _offer(self, seat):
        return (*super()._offer(seat)[0], Choice("peek")), Move("peek")

    def _choices(self, seat):
        return (*super()._choices(seat), Choice("peek"))

    def play(self, seat, move):
        if move.verb != "peek":
            return super().play(seat, move)
        self._ask(seat)
        return Step([])


class RefusesOneFilling(Cockroach):
    def check(self, seat, move):
        if (legal := super().check(seat, move)).text == "offer p3 K as 7":
            raise IllegalMove("Not that one.")
        return legal


class AmbiguousNotation(Cockroach):
    """Nothing marks where the first list of seats ends."""

    def _choices(self, seat):
        slots = Pick("some", "seat", self.seats, 0, 2), Pick("more", "seat", self.seats, 0, 2)
        return (*super()._choices(seat), Choice("reject", slots))


class OffersTheImpossible(Cockroach):
    def _choices(self, seat):
        return (*super()._choices(seat), Choice("reject", (Range("amount", 5, 4),)))


class ReusesTurnIds(Cockroach):
    def _ask(self, seat):
        super()._ask(seat)
        self.waiting = {seat: Turn(1)}


class FinesRefusals(Cockroach):
    def _why_not(self, seat, verb):
        self.face_up[seat].append("2")
        return super()._why_not(seat, verb)


class HasItsOwnLuck(Cockroach):
    luck = count()

    def _look(self, offer, seat):
        return super()._look(offer, seat)._replace(amount=next(self.luck))


class GoesThroughASet(Cockroach):
    def _look(self, offer, seat):
        return super()._look(offer, seat)._replace(word=" ".join(set(self.lexicon.names)))


class ForgetsTheOffer(Cockroach):
    def __getstate__(self):
        return vars(self) | {"offer": None}


class SharesItsHand(Cockroach):
    def private_view(self, seat):
        return {"hand": self.hands[seat]}


class HasASetInItsView(Cockroach):
    def public_view(self):
        return {**super().public_view(), "ranks": {"K"}}


class TellsNobody(Cockroach):
    def _look(self, offer, seat):
        return Happening("saw", "Nobody looks.", audience=())


class TellsOfADebt(Cockroach):
    def _look(self, offer, seat):
        return super()._look(offer, seat)._replace(amount=-1)


class ListsItsCards(Cockroach):
    def _look(self, offer, seat):
        return super()._look(offer, seat)._replace(cards=[offer.card])


class OffersTooMuch(Cockroach):
    def _offer(self, seat):
        choices, default = super()._offer(seat)
        return (*choices, Choice("reject", (Range("amount", 0, 2**32),))), default


class SpeaksForTheTable(Cockroach):
    def _look(self, offer, seat):
        return super()._look(offer, seat)._replace(kind="revealed")
