"""The host's outside log-in: checks the JWTs of one issuer."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import jwt

from facedown.players.names import first_usable_name
from facedown.players.provider_keys import ProviderKeys, UnreadableKeys
from facedown.settings import Settings
from facedown.table.refusals import Refusal

LONGEST_JWT = 16_384
LEEWAY = 5  # seconds between the provider's clock and ours

FAULTS: dict[type[Exception], str] = {
    jwt.ExpiredSignatureError: "has expired",
    jwt.ImmatureSignatureError: "is not valid yet",
    jwt.InvalidAudienceError: "is meant for another audience",
    jwt.InvalidIssuerError: "is from another issuer",
    jwt.MissingRequiredClaimError: "lacks one of the claims iss, sub, aud and exp",
}


class BadProvider(Exception):
    """With a sentence for the host."""


@dataclass(frozen=True)
class Person:
    issuer: str
    subject: str
    name: str


class Provider:
    def __init__(self, settings: Settings) -> None:
        self._issuer, self._audience = settings.jwt_issuer, settings.jwt_audience
        if not (self._issuer and self._audience and settings.jwks):
            raise BadProvider(
                "Outside log-in needs all of FACEDOWN_JWT_ISSUER, FACEDOWN_JWT_AUDIENCE and FACEDOWN_JWKS."
            )
        try:
            self._keys = ProviderKeys(settings.jwks)
        except UnreadableKeys as fault:
            raise BadProvider(f"FACEDOWN_JWKS is neither a URL nor a file with a JWK set: {fault}") from None

    async def person(self, token: str) -> Person:
        if len(token) > LONGEST_JWT:
            raise Refusal("BAD_REQUEST", f"A JWT has at most {LONGEST_JWT:,} characters.")
        try:
            claims = self._claims(
                token, await self._keys.matching(jwt.get_unverified_header(token).get("kid"))
            )
        except jwt.PyJWTError as error:
            raise _refused(FAULTS.get(type(error), "is malformed")) from None
        if not claims["sub"]:
            raise _refused("names no subject")
        name = first_usable_name(*map(claims.get, ("nickname", "name", "preferred_username")))
        return Person(self._issuer, claims["sub"], name)

    def _claims(self, token: str, keys: list[jwt.PyJWK]) -> dict[str, Any]:
        for key in keys:
            with suppress(jwt.InvalidSignatureError, jwt.InvalidAlgorithmError):
                return jwt.decode(
                    token,
                    key,
                    [key.algorithm_name],
                    {"require": ["iss", "sub", "aud", "exp"], "verify_iat": False},
                    audience=self._audience,
                    issuer=self._issuer,
                    leeway=LEEWAY,
                )
        raise _refused("is not signed by this host's provider")


def open_provider(settings: Settings) -> Provider | None:
    """None if the host has no outside log-in. Raises BadProvider."""
    return Provider(settings) if settings.jwt_issuer or settings.jwt_audience or settings.jwks else None


def _refused(why: str) -> Refusal:
    return Refusal("WRONG_TOKEN", f"That JWT {why}.")
