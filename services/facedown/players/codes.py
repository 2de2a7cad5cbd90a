"""Players' ids, tokens and codes. All derive from the pepper, so a retry finds the same on any worker.

A token and a recovery code begin with their player's id, so neither needs an index.
"""

import base64
import hmac
import json
import re
import textwrap

from facedown.worker.identities import PLAYER_TOKEN_PREFIX

TYPABLE = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's base 32
LINK_CODE_LENGTH = 12  # 60 bits

is_player_id = re.compile(r"[a-z2-7]{24}").fullmatch


class Codes:
    def __init__(self, pepper: bytes) -> None:
        self._pepper = pepper

    def player_id(self, request_id: str) -> str:
        return _base32(self._derive("id", request_id)[:15])

    def account_id(self, issuer: str, subject: str) -> str:
        return _base32(self._derive("account", issuer, subject)[:15])

    def token(self, player_id: str, proof: str, request_id: str) -> str:
        return (
            PLAYER_TOKEN_PREFIX
            + player_id
            + _base32(self._derive("token", player_id, proof, request_id)[:20])
        )

    def recovery_code(self, player_id: str, proof: str, request_id: str) -> str:
        secret = _base32(self._derive("recovery code", player_id, proof, request_id)[:15])
        return "-".join(textwrap.wrap(player_id + secret, 6))

    def link_code(self, proof: str, request_id: str) -> str:
        chosen = self._derive("link code", proof, request_id)[:LINK_CODE_LENGTH]
        return "-".join(textwrap.wrap("".join(TYPABLE[byte % 32] for byte in chosen), 4))

    def token_hash(self, token: str) -> str:
        return self._derive("token hash", token).hex()

    def recovery_hash(self, code: str) -> str:
        return self._derive("recovery hash", _recovery_letters(code)).hex()

    def link_hash(self, code: str) -> str:
        return self._derive("link hash", _letters(code).translate(str.maketrans("oil", "011"))).hex()

    def _derive(self, *parts: str) -> bytes:
        return hmac.digest(self._pepper, b"player\0" + json.dumps(parts).encode(), "sha256")


def player_of_token(token: str) -> str:
    """The id that it claims, which may be no id at all."""
    return token.removeprefix(PLAYER_TOKEN_PREFIX)[:24]


def player_of_recovery_code(code: str) -> str:
    return _recovery_letters(code)[:24]


def _recovery_letters(code: str) -> str:
    """A digit that base 32 lacks is taken for the letter that it looks like."""
    return _letters(code).translate(str.maketrans("018", "olb"))


def _letters(code: str) -> str:
    return "".join(code.replace("-", " ").split()).lower()


def _base32(data: bytes) -> str:
    return base64.b32encode(data).decode().lower()
