"""A hand's ledger in sentences."""

from collections.abc import Iterator, Mapping
from typing import Any


def ledger_lines(settlement: Mapping[str, Any], result: Mapping[str, Any]) -> list[str]:
    """`settlement` is the view's: unlike the result's, it has the uncalled stakes."""
    lines = [
        f"{five['seat']} shows {' '.join(five['cards'])}: {five['rank']}." for five in settlement["fives"]
    ]
    if settlement["low_ball"]:
        lines.append("The lowest five wins.")
    for number, pot in enumerate(settlement["pots"]):
        lines += _pot_lines(number, pot, [paid for paid in settlement["payments"] if paid["pot"] == number])
    stacks = ", ".join(f"{seat} {chips}" for seat, chips in result["chips"].items())
    return [*lines, f"Chips afterwards: {stacks}."]


def _pot_lines(number: int, pot: Mapping[str, Any], payments: list[Mapping[str, Any]]) -> Iterator[str]:
    """An uncalled stake is told apart, as if it had never been in the pot."""
    amount = pot["amount"]
    for paid in payments:
        if paid["uncalled"]:
            amount -= paid["uncalled"]
            yield f"{paid['uncalled']} returned to {paid['seat']}, uncalled."
    if number and not amount:
        return
    name = f"Side pot {number}" if number else "Main pot"
    winners = " and ".join(pot["winners"]) or "nobody"
    yield f"{name} of {amount}, open to {' '.join(pot['eligible'])}, won by {winners}."
    yield from (f"  {claim['seat']} claims {claim['amount']} by compromise." for claim in pot["claims"])
    for paid in payments:
        if chips := paid["amount"] - paid["uncalled"]:
            way = f"from {paid['payer'] or 'the pot'} to {paid['seat'] or 'the next hand'}"
            # Play may go on after the payment that is named "game-over".
            why = "left over and shared" if paid["rule"] == "game-over" else f"by the rule {paid['rule']}"
            yield f"  {chips} {way}, {why}."
