"""One hand, from the antes to the last window. It names no power and no Edict."""

from collections.abc import Callable
from functools import partial

from facedown.engine.choices import Move
from facedown.engine.cosmic import betting, drawing, fives, piles, plays, settlement
from facedown.engine.cosmic.asks import Ask, Flow, Offer, first_answer, or_pass
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.player import Player


def play_hand(hand: Hand) -> Flow[None]:
    if hand.options.redeal_powers:
        announce_powers(hand)
    betting.ante(hand)
    piles.deal(hand)
    for phase, play in (
        ("opening", window),
        ("bet1", betting_round),
        ("interval", window),
        ("draw", draw),
        ("bet2", betting_round),
        ("last-call", window),
        ("show", show),
        ("showdown", window),
    ):
        if hand.contested:
            begin(hand, phase)
            yield from play(hand)
    yield from settlement.settle(hand)
    begin(hand, "closing")
    # A seat that won unseen may still show a five. All other fives are final.
    fives.allow_revisions(hand, 0 if hand.contested else 1)
    yield from window(hand)


def announce_powers(hand: Hand) -> None:
    for player in hand.players:
        if power := player.alien.power:
            hand.tell("power-dealt", f"{player} has {power.title} for this hand.", player, word=power.name)


def begin(hand: Hand, phase: str) -> None:
    hand.phase = phase
    hand.tell("phase", f"Step {hand.step}: {phase}.", amount=hand.step, word=phase)


def window(hand: Hand) -> Flow[None]:
    """All seats are asked at once, and afresh after each play or change of a five, until all pass."""

    def offer(player: Player) -> Offer:
        return or_pass(plays.choices(hand, player) + ([fives.choice(player)] if player.revisions else []))

    rule = (
        "In a window a seat passes, plays a power or an Edict, or changes a five if it has a revision left."
    )
    while hand.contested or hand.phase == "closing":
        answer = yield from first_answer(Ask("window", hand.live[:], offer, rule))
        if answer is None:
            return
        if answer.move.verb == "show":
            fives.revise(hand, *answer)
        else:
            yield from plays.carry_out(hand, answer)
            if hand.phase == "showdown":
                fives.allow_revisions(hand, hand.options.revisions)


def betting_round(hand: Hand) -> Flow[None]:
    if sum(player.can_bet for player in hand.live) < 2:
        return
    for player in betting.turns(hand):
        ask = Ask("bet", [player], _with_plays(hand, betting.offer), "It is its turn to bet.")
        yield from turn(hand, ask, betting.act)
    betting.end_round(hand)


def draw(hand: Hand) -> Flow[None]:
    while hand.to_draw:
        player = hand.to_draw[0]
        for rule in player.rules:
            rule.before_draw(hand, player)
        ask = Ask("draw", [player], _with_plays(hand, drawing.offer), "It is its turn to draw.")
        yield from turn(hand, ask, drawing.act)


def show(hand: Hand) -> Flow[None]:
    picked = yield from fives.pick_in_secret(hand, partial(fives.offer, hand))
    for player, five in picked.items():
        fives.turn_up(hand, player, five)
    fives.allow_revisions(hand, hand.options.revisions)


def turn(hand: Hand, ask: Ask, act: Callable[[Hand, Player, Move], None]) -> Flow[None]:
    """The seat bets or draws. If it plays a power or an Edict instead, the caller asks it again."""
    answer = yield ask
    if answer.move.verb in plays.UNITS:
        yield from plays.carry_out(hand, answer)
    else:
        act(hand, *answer)


def _with_plays(hand: Hand, offer: Callable[[Hand, Player], Offer]) -> Callable[[Player], Offer]:
    def offer_both(player: Player) -> Offer:
        choices, default = offer(hand, player)
        return (*choices, *plays.choices(hand, player)), default

    return offer_both
