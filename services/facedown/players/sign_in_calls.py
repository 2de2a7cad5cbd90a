"""The RPCs that give a device its token."""

from collections.abc import Callable

from facedown.players import events, metrics
from facedown.players.accounts import player_of_account
from facedown.players.cache import Decide
from facedown.players.codes import is_player_id, player_of_recovery_code
from facedown.players.directory import Directory, claimed_id, require_free_of, signed_in
from facedown.players.fold import Player, State
from facedown.players.messages import profile
from facedown.players.names import checked_name
from facedown.players.provider import Provider
from facedown.store.requests import Request
from facedown.table.refusals import Refusal
from facedown.v1 import player_service_pb2 as pb
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller, secret_id

LONGEST_CODE = 200

Admit = Callable[[Player, int, str], events.SignedIn]  # takes the time and the new token's hash


class SignInCalls:
    def __init__(self, worker: WorkerContext, directory: Directory, provider: Provider | None) -> None:
        self._worker, self._directory, self._provider = worker, directory, provider
        self._codes = directory.codes

    async def describe_sign_in(
        self, _: pb.DescribeSignInRequest, caller: Caller
    ) -> pb.DescribeSignInResponse:
        self._worker.limits.count("player_reads", caller)
        settings = self._worker.settings
        login = pb.OutsideLogin(
            issuer=settings.jwt_issuer,
            audience=settings.jwt_audience,
            client_id=settings.oidc_client_id or settings.jwt_audience,
            scope=settings.oidc_scope,
        )
        return pb.DescribeSignInResponse(
            guests=settings.guests, outside_login=login if self._provider else None
        )

    async def create_player(self, request: pb.CreatePlayerRequest, caller: Caller) -> pb.CreatePlayerResponse:
        if not (self._worker.settings.guests or caller.is_admin):
            raise Refusal("NOT_ALLOWED", "This host has no guests. Sign in with your account.")
        name, request_id = checked_name(request.name), secret_id(request.request_id)
        asked = self._worker.credentials.request("create player", request_id, name.encode())
        player_id = self._codes.player_id(request_id)
        token = self._codes.token(player_id, "", request_id)
        code = self._codes.recovery_code(player_id, "", request_id)
        token_hash, recovery_hash = self._codes.token_hash(token), self._codes.recovery_hash(code)

        def decide(state: State | None, _: int) -> events.Created | None:
            if state:
                return None
            self._worker.limits.count("guests", caller)
            return events.Created(name=name, token_hash=token_hash, recovery_hash=recovery_hash)

        player = await self._sign_in(player_id, decide, asked, token_hash)
        metrics.SIGN_INS.labels("created").inc()
        code = code if player.recovery_hash == recovery_hash else ""
        return pb.CreatePlayerResponse(player=profile(player_id, player), token=token, recovery_code=code)

    async def sign_in(self, request: pb.SignInRequest, caller: Caller) -> pb.SignInResponse:
        method, request_id = request.WhichOneof("credential"), secret_id(request.request_id)
        if method is None:
            raise Refusal("BAD_REQUEST", "Send one of recovery_code, link_code and jwt.")
        if len(request.recovery_code + request.link_code) > LONGEST_CODE:
            raise Refusal("BAD_REQUEST", f"A code has at most {LONGEST_CODE} characters.")
        ways = {"recovery_code": self._by_recovery_code, "link_code": self._by_link_code, "jwt": self._by_jwt}
        player_id, proof, admit = await ways[method](request, caller)
        asked = self._worker.credentials.request(f"sign in {proof}", request_id, b"")
        token = self._codes.token(player_id, proof, request_id)
        token_hash = self._codes.token_hash(token)

        def decide(state: State | None, now: int) -> events.SignedIn:
            if method != "jwt":
                self._worker.limits.count("sign_ins", caller)
            if not isinstance(state, Player):
                raise _wrong(method)
            admitted = admit(state, now, token_hash)
            require_free_of("ban", state, now)
            return admitted

        if not is_player_id(player_id):
            decide(None, 0)
        player = await self._sign_in(player_id, decide, asked, token_hash)
        metrics.SIGN_INS.labels(method).inc()
        return pb.SignInResponse(player=profile(player_id, player), token=token)

    async def _by_recovery_code(self, request: pb.SignInRequest, _: Caller) -> tuple[str, str, Admit]:
        """Each way gives the player's id, a digest of the proof, and the check of that proof."""
        recovery_hash = self._codes.recovery_hash(request.recovery_code)

        def admit(player: Player, _: int, token_hash: str) -> events.SignedIn:
            if player.recovery_hash != recovery_hash:
                raise _wrong("recovery_code")
            return events.SignedIn(method="recovery_code", token_hash=token_hash)

        return player_of_recovery_code(request.recovery_code), recovery_hash, admit

    async def _by_link_code(self, request: pb.SignInRequest, _: Caller) -> tuple[str, str, Admit]:
        link_hash = self._codes.link_hash(request.link_code)

        def admit(player: Player, now: int, token_hash: str) -> events.SignedIn:
            if player.link_code(link_hash, now) is None:
                raise _wrong("link_code")
            return events.SignedIn(method="link_code", token_hash=token_hash, link_hash=link_hash)

        return await self._directory.streams.pointed_at(link_hash), link_hash, admit

    async def _by_jwt(self, request: pb.SignInRequest, caller: Caller) -> tuple[str, str, Admit]:
        """Every try counts, since checking a JWT is work even for a retry."""
        if self._provider is None:
            raise Refusal("NOT_ALLOWED", "This host has no outside log-in.")
        name = checked_name(request.name) if request.name else ""
        self._worker.limits.count("sign_ins", caller)
        person = await self._provider.person(request.jwt)
        account, guest_id, device = self._codes.account_id(person.issuer, person.subject), "", 0
        if caller.player_token:
            guest_id, guest_hash = claimed_id(caller), self._codes.token_hash(caller.player_token)
            guest, own = signed_in(
                await self._directory.cache.read(guest_id), guest_hash, self._directory.now(guest_id)
            )
            device = own.number if len(own.token_hashes) == 1 and not guest.account else 0

        def admit(player: Player, _: int, token_hash: str) -> events.SignedIn:
            is_there = any(each.number == device for each in player.devices)
            return events.SignedIn(method="jwt", token_hash=token_hash, device=device if is_there else 0)

        return (
            await player_of_account(self._directory, account, name or person.name, guest_id),
            account,
            admit,
        )

    async def _sign_in(
        self, player_id: str, decide: Decide, asked: Request | None, token_hash: str
    ) -> Player:
        """The device must still be signed in, even if this is a retry."""
        state = await self._directory.cache.write(player_id, decide, asked)
        if not (isinstance(state, Player) and state.device(token_hash)):
            raise Refusal("WRONG_TOKEN", "The token that this request gave has ended. Use a new request id.")
        require_free_of("ban", state, self._directory.now(player_id))
        return state


def _wrong(method: str) -> Refusal:
    why = {
        "recovery_code": "That recovery code is wrong, or has ended.",
        "link_code": "That link code is wrong, has been used, or is over ten minutes old.",
        "jwt": "That account's player has just been deleted. Sign in again to start anew.",
    }
    return Refusal("WRONG_TOKEN", why[method])
