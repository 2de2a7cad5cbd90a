"""Finding an outside account's player, and linking a guest to one.

The two streams are in different slots. The account's is written first, and whoever signs in to the account
next finishes the player's.
"""

import secrets

from facedown.players import events
from facedown.players.directory import Directory, living
from facedown.players.fold import Player, State
from facedown.store.node import unavailable
from facedown.table.refusals import Refusal

ATTEMPTS = 10


async def player_of_account(directory: Directory, account: str, name: str, guest_id: str = "") -> str:
    """An account that has no player gets the guest, or else a new player with this name."""

    def agree(state: State | None, _: int) -> events.Action | None:
        if state is None:
            return events.Created(name=name, account=account)
        return events.Linked(account=account) if isinstance(state, Player) and not state.account else None

    for _ in range(ATTEMPTS):
        if guest_id and living(await directory.cache.read(guest_id)).account not in ("", account):
            raise Refusal("ALREADY_LINKED", "This player is linked to another account already.")
        player_id = (await directory.accounts.load(account)).state or ""
        state = await directory.cache.write(player_id, agree) if player_id else None
        if isinstance(state, Player) and state.account == account:
            if guest_id not in ("", player_id):
                raise Refusal("ALREADY_LINKED", "That account has another player already.")
            return player_id
        new_id = guest_id or directory.codes.player_id(secrets.token_hex(16))
        await directory.accounts.assign(account, player_id, new_id)
    raise unavailable("too many are signing in to the same account")
