"""Table ids, tokens and request digests.

All are keyed by the host's pepper, so a retry finds the same ones on any worker, and a record yields none.
"""

import base64
import hashlib
import hmac
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from facedown.settings import Settings
from facedown.store.requests import Request
from facedown.table.fairness import token_hash
from facedown.table.refusals import Refusal
from facedown.table.state import OWNER, Table
from facedown.worker.identities import PLAYER_TOKEN_PREFIX, Identity

ADMIN = "admin"
PLAYER_HEADER = "facedown-player"
SHORTEST_SECRET_ID, LONGEST_ID = 16, 128


@dataclass(slots=True, frozen=True)
class Caller:
    """Who calls: the hash of its token, if it sent one, and its network address."""

    token_hash: str = ""
    address: str = ""
    is_admin: bool = False
    shortcut: Callable[[bytes], bool] | None = None  # writes a response straight to its stream, if it can
    player_token: str = field(default="", repr=False)  # from either header; not yet checked
    identity: Identity | None = None  # the player of `player_token`, in calls that look it up

    def roles(self, table: Table) -> list[str]:
        """Of ADMIN, OWNER and the seats: the role of its token, and then those of its player."""
        roles = [ADMIN] if self.is_admin else []
        if self.token_hash and not self.is_admin and not self._bears_player_token():
            if (holder := table.holder(self.token_hash)) is None:
                raise self._wrong_token()
            roles.append(holder)
        if self.identity:
            roles += filter(None, [table.seating.seat_of(self.identity.player_id)])
            roles += [OWNER] * (table.created.owner == self.identity.player_id)
        return roles

    def viewer(self, table: Table) -> str | None:
        """The seat whose cards it may see. The owner and the admin watch as spectators."""
        return next((role for role in self.roles(table) if role not in (OWNER, ADMIN)), None)

    def player_at(self, table: Table) -> str:
        """The id of the player whose seat or table its token is for, or "" if there is none."""
        holder = table.holder(self.token_hash) if self.token_hash else None
        if holder == OWNER:
            return table.created.owner or ""
        return table.seating.players[holder].player_id if holder else ""

    def holds(self, table: Table, seat: str) -> bool:
        with suppress(Refusal):
            return self.viewer(table) == seat
        return False

    def require(self, table: Table, *roles: str) -> str:
        """Its first role that is among `roles`, where "seat" stands for any seat."""
        for role in self.roles(table):
            if (role if role in (OWNER, ADMIN) else "seat") in roles:
                return role
        needed = " or ".join("a seat's" if each == "seat" else f"the {each}" for each in roles)
        if not self.token_hash and not self.identity:
            raise Refusal(
                "MISSING_TOKEN", f"This needs {needed} token, sent as 'authorization: Bearer TOKEN'."
            )
        raise Refusal("NOT_ALLOWED", f"This needs {needed} token.")

    def require_admin(self) -> None:
        if not self.is_admin:
            raise Refusal(
                "NOT_ALLOWED" if self.token_hash else "MISSING_TOKEN", "This needs the admin token."
            )

    @property
    def scope(self) -> str:
        """Whose request ids and rates these are: its player's, unless it sent another token."""
        is_player = not self.token_hash or self._bears_player_token()
        return self.identity.player_id if self.identity and is_player else self.token_hash

    def _bears_player_token(self) -> bool:
        return self.identity is not None and self.token_hash == token_hash(self.player_token)

    def _wrong_token(self) -> Refusal:
        if self.player_token and self.token_hash == token_hash(self.player_token):
            return Refusal("WRONG_TOKEN", "A move needs the seat's token, which JoinTable gives its player.")
        return Refusal("WRONG_TOKEN", "That token is not one of this table's.")


class PlayerTokens(NamedTuple):
    seat: str
    owner: str


class Credentials:
    def __init__(self, pepper: bytes, settings: Settings) -> None:
        self._pepper = pepper
        self._of_id, self._of_content = (hashlib.blake2s(key=pepper, digest_size=size) for size in (12, 6))
        self._proxies = settings.proxies
        self._admin_hash = token_hash(settings.admin_token.get_secret_value()) if settings.admin_token else ""

    def caller(self, authorization: str, peer: str, forwarded_for: str = "", player: str = "") -> Caller:
        """From a call's headers, and the host that it came from."""
        scheme, _, token = authorization.partition(" ")
        if authorization and scheme.lower() != "bearer":
            raise Refusal("WRONG_TOKEN", "Send the token as 'authorization: Bearer TOKEN'.")
        hops = [*forwarded_for.replace(",", " ").split(), peer]
        return self.bearer(token.strip(), hops[max(0, len(hops) - 1 - self._proxies)], player.strip())

    def bearer(self, token: str, address: str, player: str = "") -> Caller:
        if not token:
            return Caller(address=address, player_token=player)
        hashed, player = token_hash(token), token if token.startswith(PLAYER_TOKEN_PREFIX) else player
        return Caller(hashed, address, hmac.compare_digest(hashed, self._admin_hash), player_token=player)

    def request(self, scope: str, request_id: str, content: bytes) -> Request | None:
        if not request_id:
            return None
        if len(request_id) > LONGEST_ID:
            raise Refusal("BAD_REQUEST", f"A request id has at most {LONGEST_ID} characters.")
        of_id, of_content = self._of_id.copy(), self._of_content.copy()
        of_id.update(f"{scope} {request_id}".encode())
        of_content.update(content)
        return Request(of_id.hexdigest(), of_content.hexdigest())

    def table_id(self, origin: str) -> str:
        return base64.b32encode(self._derive("table", origin)[:15]).decode().lower()

    def token(self, scope: str, request_id: str) -> str:
        """Never starts with a hyphen, which a command line would take for a flag."""
        return "fd_" + base64.urlsafe_b64encode(self._derive(f"token {scope}", request_id)[:24]).decode()

    def player_tokens(self, table_id: str, player_id: str, generation: int) -> PlayerTokens:
        """The same on every device, until the player signs its other devices out."""
        origin = f"{table_id} {player_id} {generation}"
        return PlayerTokens(self.token("player's seat", origin), self.token("player's table", origin))

    def share_token(self, table_id: str) -> str:
        return self.token("shared record", table_id)

    def _derive(self, purpose: str, origin: str) -> bytes:
        return hmac.digest(self._pepper, f"{purpose}\0{origin}".encode(), "sha256")


def secret_id(request_id: str) -> str:
    """The id of a write that hands out a token. An empty one becomes one that nobody can send again."""
    if 0 < len(request_id) < SHORTEST_SECRET_ID:
        raise Refusal(
            "BAD_REQUEST",
            f"This request id recovers a token, so it needs at least {SHORTEST_SECRET_ID} random characters.",
        )
    return request_id or secrets.token_hex(16)
