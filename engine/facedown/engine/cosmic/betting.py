"""Antes and no-limit betting. Amounts are credit; `credit_per_chip` turns them into chips."""

from collections.abc import Iterator

from facedown.engine.choices import Choice, Move, Range
from facedown.engine.cosmic import piles
from facedown.engine.cosmic.asks import Offer
from facedown.engine.cosmic.hand import Hand, counted
from facedown.engine.cosmic.player import Player

VERBS = ("check", "call", "bet", "raise", "fold")
CHECK, CALL, FOLD = Choice("check"), Choice("call"), Choice("fold")


def ante(hand: Hand) -> None:
    for player in hand.players:
        if not player.chips:
            hand.tell("dealt-in", f"{player} is dealt in without chips, to play for the pot.", player)
            hand.spend(player, 0)
        elif hand.options.ante:
            _, chips = _pay_for_credit(hand, player, hand.options.ante)
            hand.tell("anted", f"{player} antes {chips}.", player, amount=chips)
            hand.spend(player, chips)


def turns(hand: Hand) -> Iterator[Player]:
    """Each seat that is to act. One that plays a power or an Edict instead of betting is yielded again."""
    for player in hand.players:
        player.due, player.reopens_at = True, 0
    while any(_must_act(hand, player) for player in hand.live) and hand.contested:
        for player in hand.players:
            player.due = _must_act(hand, player)
            while player.due and player.can_bet and hand.contested:
                yield player


def _must_act(hand: Hand, player: Player) -> bool:
    return player.can_bet and (player.due or player.bet < hand.current_bet)


def end_round(hand: Hand) -> None:
    """Whatever nobody matched returns to the top bettor. The last seat in the hand gets it with the pot."""
    top = max(hand.live, key=lambda player: player.bet)
    unmatched = top.bet - max(player.bet for player in hand.players if player is not top)
    if not hand.contested:
        top.unanswered = max(0, unmatched)
    elif unmatched > 0:
        chips = top.stake.cancel(unmatched)
        top.chips += chips
        text = f"Nobody matched {unmatched} of the bet: {top} gets {counted(chips, 'chip')} back."
        hand.tell("returned", text, top, amount=chips)
    for player in hand.players:
        player.bet = 0


def offer(hand: Hand, player: Player) -> Offer:
    """The default is to check, else to fold, else to call."""
    stay = CALL if player.bet < hand.current_bet else CHECK
    choices, default = [stay], stay
    verb = "raise" if hand.current_bet else "bet"
    if not refusal(hand, player, verb):
        choices.append(Choice(verb, (_amounts(hand, player),)))
    if not refusal(hand, player, "fold"):
        choices.append(FOLD)
        default = CHECK if stay is CHECK else FOLD
    return tuple(choices), Move(default.verb)


def refusal(hand: Hand, player: Player, verb: str) -> str | None:
    """The rule against this move, if there is one."""
    current = hand.current_bet
    match verb:
        case "check" if player.bet < current:
            return f"{player} cannot check: it faces a bet of {current}."
        case "call" if player.bet == current:
            return f"{player} has nothing to call, and may check."
        case "bet" if current:
            return f"There is a bet of {current} already: to go higher is to raise."
        case "raise" if not current:
            return "There is no bet to raise: the first chips of a round are a bet."
    for rule in player.rules:
        if reason := rule.forbids(hand, player, verb):
            return reason
    if verb in ("bet", "raise"):
        if _all_in_total(hand, player) <= current:
            return f"{player} cannot raise: it has no more than it takes to call."
        if current and player.reopens_at:
            return f"{player} cannot raise: an all-in for less than a full raise does not reopen the betting."
        if not any(other.can_bet and _all_in_total(hand, other) > current for other in hand.others(player)):
            return f"{player} cannot {verb}: no other seat has the chips to answer."
    return None


def _amounts(hand: Hand, player: Player) -> Range:
    current, reach, limit = hand.current_bet, _all_in_total(hand, player), hand.options.max_bet
    least = _least_raise(hand)
    rule = f"A {'raise adds' if current else 'bet is'} at least {least}, unless it is all-in, and at most "
    rule += f"the limit of {limit}" if limit and current + limit < reach else "what the seat has"
    return Range("amount", min(current + least, reach), min(current + (limit or reach), reach), rule=rule)


def act(hand: Hand, player: Player, move: Move) -> None:
    match move.verb:
        case "fold":
            fold(hand, player)
        case "check":
            hand.tell("checked", f"{player} checks.", player)
            _end_turn(hand, player)
        case "call":
            call(hand, player)
        case _:
            _raise(hand, player, move.amount())


def fold(hand: Hand, player: Player) -> None:
    player.folded = True
    hand.live.remove(player)
    if player in hand.to_draw:
        hand.to_draw.remove(player)
    hand.tell("folded", f"{player} folds.", player)
    piles.discard(hand, player, player.cards)


def call(hand: Hand, player: Player) -> None:
    _bet_to(hand, player, hand.current_bet, "called", "calls")


def _raise(hand: Hand, player: Player, total: int) -> None:
    current = hand.current_bet
    hand.full_raise = max(total - current, _least_raise(hand))
    for other in hand.live:
        if total >= other.reopens_at:
            other.reopens_at = 0
    kind, says = ("raised", "raises to") if current else ("bet", "bets")
    _bet_to(hand, player, total, kind, says)


def _bet_to(hand: Hand, player: Player, total: int, kind: str, says: str) -> None:
    credit, chips = _pay_for_credit(hand, player, total - player.bet)
    player.bet += credit
    bargain = f", for {counted(chips, 'chip')}" if chips != credit else ""
    hand.tell(kind, f"{player} {says} {player.bet}{bargain}.", player, amount=player.bet)
    hand.spend(player, chips)
    _end_turn(hand, player)


def _end_turn(hand: Hand, player: Player) -> None:
    player.due = False
    player.reopens_at = hand.current_bet + _least_raise(hand)


def _least_raise(hand: Hand) -> int:
    """The least that a full bet or raise adds. It starts afresh if all who had bet were made to fold."""
    return hand.full_raise if hand.current_bet else hand.options.min_bet


def _pay_for_credit(hand: Hand, player: Player, credit: int) -> tuple[int, int]:
    """Stake as much of this credit as the seat can afford. Returns the credit, and its cost."""
    rate = credit_per_chip(hand, player)
    credit = min(credit, player.chips * rate)
    return credit, player.stake.buy(credit, rate)


def credit_per_chip(hand: Hand, player: Player) -> int:
    credit = 1
    for rule in player.rules:
        credit = rule.chip_worth(hand, credit)
    return credit


def cost_to_call(hand: Hand, player: Player) -> int:
    """In chips, whether the seat has them or not."""
    return len(range(player.bet, hand.current_bet, credit_per_chip(hand, player)))


def _all_in_total(hand: Hand, player: Player) -> int:
    """The seat's total for the round if it went all-in."""
    return player.bet + player.chips * credit_per_chip(hand, player)


# Released names
worth = credit_per_chip
