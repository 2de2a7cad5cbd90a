"""What seats do besides playing. It runs beside the game, since a seat's clock does not wait for it."""

import asyncio
from contextlib import suppress

from facedown.client import Refused
from tests.faults.dispute_checker import Filed
from tests.support.api import ADMIN_TOKEN


async def sign_in_and_out(client, player, life, seat, errors):
    """Another device signs in, and is signed out. That gives the seat a new token."""
    old = seat.ticket.token
    code = (await client.create_link_code(player.token)).link_code
    life.events.append("link_code_made")
    other = (await client.sign_in(link_code=code)).token
    life.events.append("signed_in")
    await client.sign_out(player.token, others=True)
    life.events.append("signed_out")
    with suppress(Refused):
        await client.get_player(other)
        errors.append(f"{player.player.id}: a device that was signed out still has its player")
    while not seat.latest.over:
        await seat.sign_head()  # any call fetches the new token, once the old one is refused
        if seat.ticket.token != old:
            life.new_tokens += 1
            return
        await asyncio.sleep(0.2)


async def dispute(client, seat, diary, note, verdicts):
    """The seat files one, and the admin upholds or dismisses it once for each of `verdicts`."""
    made = await seat.dispute(note)
    diary.disputes.append(filed := Filed(made.id, made.hand, note))
    for number, upheld in enumerate(verdicts):
        answer = f"answer {number} to {note}"
        await client.rule_on_dispute(made.id, ADMIN_TOKEN, upheld=upheld, note=answer)
        filed.rulings.append((upheld, answer))
