"""Who gets the pot. `plan_payout` works it out and changes nothing; `settle` pays it."""

from fractions import Fraction

from facedown.engine.choices import Seat
from facedown.engine.cosmic import pots
from facedown.engine.cosmic.asks import Flow
from facedown.engine.cosmic.cards import COMPROMISE
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.ledger import Ledger, Payment, SettledPot
from facedown.engine.cosmic.pots import Pot
from facedown.engine.cosmic.ranking import best
from facedown.engine.cosmic.shares import equally, in_proportion

NEXT_HAND = ""  # as a payee


def settle(hand: Hand) -> Flow[None]:
    ledger = hand.ledger = plan_payout(hand) if hand.contested else _uncontested_payout(hand)
    if ledger.low_ball:
        hand.tell("low-ball", "The lowest five wins.")
    ledger.uncalled = _uncalled_parts(hand, ledger)
    pots.take_all(hand)
    for payment in ledger.payments:
        _move(hand, payment, ledger.uncalled.get(payment, 0))
    for rule, player in hand.in_force():
        rule.after_payout(hand, player, ledger)
    for rule, player in hand.in_force():
        yield from rule.after_settlement(hand, player, ledger) or ()


def _uncontested_payout(hand: Hand) -> Ledger:
    """The last seat takes everything, unseen."""
    seat = hand.live[0].seat
    pot = SettledPot(hand.pot, eligible=[seat], winners=[seat])
    return Ledger(hand.number, showdown=False, pots=[pot], payments=[Payment("last-seat", seat, hand.pot)])


def _uncalled_parts(hand: Hand, ledger: Ledger) -> dict[Payment, int]:
    """An uncalled stake lies in the last pot, and returns if its seat is paid the whole of that."""
    whole = len(ledger.pots) - 1, ledger.pots[-1].amount
    return {
        payment: pots.uncalled(hand, hand.seats[payment.seat])
        for payment in ledger.payments
        if payment.seat and (payment.pot, payment.amount) == whole
    }


def plan_payout(hand: Hand) -> Ledger:
    """How the hand would be settled now."""
    ledger = Ledger(hand.number, showdown=True, low_ball=hand.low_ball)
    ledger.fives = {player.seat: player.five or () for player in hand.live}
    ledger.stakes = {player.seat: player.stake.chips for player in hand.live}
    truces = [(rule.name, part) for rule, player in hand.in_force() if (part := rule.truce(player))]
    for pot in pots.main_and_side_pots(hand):
        ledger.pots.append(SettledPot(pot.chips, [player.seat for player in pot.eligible]))
        if truces:
            _split(ledger, *truces[0])
        else:
            _contest(hand, ledger, pot)
    if not truces:
        ledger.losers = [seat for seat in ledger.fives if seat not in ledger.winners]
    return ledger


def _split(ledger: Ledger, rule: str, part: Fraction) -> None:
    entry = ledger.pots[-1]
    shared = int(entry.amount * part)
    _record(ledger, rule, equally(shared, entry.eligible) | {NEXT_HAND: entry.amount - shared})


def _contest(hand: Hand, ledger: Ledger, pot: Pot) -> None:
    """Compromises claim their refunds, and the winners get the rest."""
    entry, rules = ledger.pots[-1], hand.in_force()
    outright = {player.seat: rule.name for rule, player in rules if rule.wins_outright(hand, player)}
    for player in pot.eligible:
        compromises = ledger.fives[player.seat].count(COMPROMISE)
        if compromises and player.seat not in outright:
            entry.claims[player.seat] = compromises * pot.stakes[player] // 2
    refunded = min(pot.chips, sum(entry.claims.values()))
    _record(ledger, "compromise", in_proportion(refunded, entry.claims))

    rest = pot.chips - refunded
    entry.winners = [seat for seat in entry.eligible if seat in outright] or best(
        {seat: ledger.fives[seat] for seat in entry.eligible}, ledger.low_ball
    )
    if not entry.winners:
        _record(ledger, "no-winner", {NEXT_HAND: rest})
    elif withholder := next((rule.name for rule, _ in rules if rule.withholds()), None):
        if _record(ledger, withholder, {NEXT_HAND: rest}):
            ledger.unpaid_winners += entry.winners
    else:
        ledger.prizes += _record(
            ledger, outright.get(entry.winners[0], "best-five"), equally(rest, entry.winners)
        )


def _record(ledger: Ledger, rule: str, shares: dict[Seat, int]) -> list[Payment]:
    """Write down payments from the pot that is being settled."""
    payments = [Payment(rule, seat, chips, len(ledger.pots) - 1) for seat, chips in shares.items() if chips]
    ledger.payments += payments
    return payments


def pay(hand: Hand, ledger: Ledger, payment: Payment) -> None:
    """Record and make a payment that comes after those of `plan_payout`."""
    if payment.amount:
        ledger.payments.append(payment)
        _move(hand, payment)


def share_leftovers(hand: Hand, ledger: Ledger) -> None:
    """If no hand can be dealt, what stayed in the pot goes to the seats that ended this one."""
    for player, chips in equally(pots.take_all(hand), hand.live).items():
        pay(hand, ledger, Payment("game-over", player.seat, chips))


def _move(hand: Hand, payment: Payment, uncalled: int = 0) -> None:
    rule, seat, chips, _, _ = payment
    payer, taker = hand.seats.get(payment.payer), hand.seats.get(seat)
    text = _in_words(payment, uncalled)
    if payer:
        payer.chips -= chips
    if taker:
        taker.chips += chips
        hand.tell("paid", text, taker, payer, amount=chips, word=rule)
    else:
        hand.dead_money += chips
        hand.tell("left", text, amount=chips, word=rule)


def _in_words(payment: Payment, uncalled: int) -> str:
    """Audits compare this sentence's numbers with those in old receipts, so a rewording must keep them."""
    rule, seat, chips, index, payer = payment
    pot = f"side pot {index}" if index else "pot"
    source = payer or (pot if index else "the pot")
    why = "left over and shared" if rule == "game-over" else rule.replace("-", " ")
    if not uncalled:
        return f"{seat or 'The next hand'} gets {chips} from {source} ({why})."
    if uncalled == chips:
        return f"{seat} has its uncalled stake of {chips} returned from {source}."
    return (
        f"{seat} has its uncalled {uncalled}-chip stake returned, "
        f"and wins the {chips - uncalled}-chip {pot} ({why}): {chips} in all."
    )


# Released names
verdict = plan_payout
