"""The secrets that a host's workers share: the pepper behind ids and tokens, and the signing keys."""

import secrets

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from facedown.store.names import HOST, key
from facedown.store.node import unavailable
from facedown.store.servers import Servers
from facedown.table.fairness import head_statement

KEYS = key(HOST, "keys")  # a hash: "pepper", "current", and each private key under its public one; all hex


class HostKeys:
    """The pepper and the signing keys. A table is signed to its end by the key that it was made with."""

    def __init__(self, servers: Servers, pepper: bytes) -> None:
        self._servers = servers
        self.pepper = pepper
        self._private: dict[str, Ed25519PrivateKey] = {}

    @classmethod
    async def load(cls, servers: Servers) -> "HostKeys":
        """Makes the keys on the first start."""
        [pepper] = await servers.run(HOST, ("HGET", KEYS, "pepper"))
        if pepper is None:
            *_, pepper = await servers.run(
                HOST, ("HSETNX", KEYS, "pepper", secrets.token_hex(32)), ("HGET", KEYS, "pepper")
            )
        keys = cls(servers, bytes.fromhex(pepper.decode()))
        await keys.current()
        return keys

    async def current(self) -> str:
        """The public key for new tables."""
        [public] = await self._servers.run(HOST, ("HGET", KEYS, "current"), confirm=False)
        return public.decode() if public else await self._add("HSETNX")

    async def rotate(self) -> str:
        return await self._add("HSET")

    async def public_keys(self) -> list[str]:
        """Every key that the host has signed with, or may."""
        [names] = await self._servers.run(HOST, ("HKEYS", KEYS), confirm=False)
        return sorted({name.decode() for name in names} - {"pepper", "current"})

    async def sign(self, public: str, table_id: str, seq: int, head: bytes) -> bytes:
        if public not in self._private:
            [private] = await self._servers.run(HOST, ("HGET", KEYS, public), confirm=False)
            if private is None:
                raise unavailable("this table's signing key is missing")
            self._private[public] = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(private.decode()))
        return self._private[public].sign(head_statement(table_id, seq, head))

    async def _add(self, setter: str) -> str:
        private = Ed25519PrivateKey.generate()
        public = private.public_key().public_bytes_raw().hex()
        *_, current = await self._servers.run(
            HOST,
            ("HSETNX", KEYS, "pepper", self.pepper.hex()),  # in case Redis was emptied under this worker
            ("HSET", KEYS, public, private.private_bytes_raw().hex()),
            (setter, KEYS, "current", public),
            ("HGET", KEYS, "current"),
        )
        return str(current.decode())
