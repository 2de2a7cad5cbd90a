"""The secrets that a host's workers share: the pepper behind ids and tokens, and the signing keys."""

import asyncio
import secrets
import time
from contextlib import suppress

import structlog
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from prometheus_client import Counter

from facedown.store.names import HOST, key
from facedown.store.node import as_dict
from facedown.store.servers import Servers
from facedown.table.fairness import head_statement
from facedown.table.refusals import Refusal

KEYS = key(HOST, "keys")  # a hash: "pepper", "current", and each private key under its public one; all hex
CHECK_EVERY = 5  # seconds between looks at whether Redis still has the keys
STUCK_FOR = 300  # seconds for which a table that could not be signed counts as a fault

KEYS_PUT_BACK = Counter("facedown_keys_put_back", "Times that Redis had lost keys which this worker had.")

logger = structlog.get_logger()


class HostKeys:
    """The pepper and the signing keys. A table is signed to its end by the key that it was made with."""

    def __init__(self, servers: Servers, pepper: bytes) -> None:
        self._servers = servers
        self.pepper = pepper
        self._private: dict[str, Ed25519PrivateKey] = {}
        self._seen: dict[bytes, bytes] = {}  # KEYS, as it was at the last look
        self._has_other_pepper = False
        self._stuck: dict[str, float] = {}  # the tables whose key is lost, each with when it was last missed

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
        await keys.put_back()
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

    async def sign(self, public: str, table_id: str, seq: int, head: bytes, or_not: bool = False) -> bytes:
        """If the key is lost this refuses, or with `or_not` gives an empty signature."""
        if public not in self._private:
            [private] = await self._servers.run(HOST, ("HGET", KEYS, public), confirm=False)
            if private is None and or_not:
                logger.warning("a table is closed with no signature, since its key is lost", table=table_id)
                self._stuck.pop(table_id, None)
                return b""
            if private is None:
                raise self._missed(table_id)
            self._private[public] = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(private.decode()))
        self._stuck.pop(table_id, None)
        return self._private[public].sign(head_statement(table_id, seq, head))

    def fault(self) -> str:
        """A sentence for the operator, or none if all is well."""
        lately = time.monotonic() - STUCK_FOR
        self._stuck = {table_id: when for table_id, when in self._stuck.items() if when > lately}
        if self._has_other_pepper:
            return "Redis holds other keys than those that this worker started with. Restart it."
        return "Some tables cannot go on, since their signing key is lost." if self._stuck else ""

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(CHECK_EVERY)
            with suppress(Refusal):
                await self.put_back()

    async def put_back(self) -> None:
        """Store again whatever Redis has lost since the last look. Nothing that it holds is replaced."""
        [reply] = await self._servers.run(HOST, ("HGETALL", KEYS), confirm=False)
        stored = as_dict(reply)
        if lost := self._seen.keys() - stored.keys():
            await self._servers.run(HOST, *(("HSETNX", KEYS, name, self._seen[name]) for name in lost))
            logger.warning("Redis had lost the host's keys, which this worker has put back")
            KEYS_PUT_BACK.inc()
        self._seen |= stored
        self._has_other_pepper = self._seen.get(b"pepper") != self.pepper.hex().encode()

    def _missed(self, table_id: str) -> Refusal:
        if table_id not in self._stuck:
            logger.error("a table cannot go on, since its signing key is lost", table=table_id)
        self._stuck[table_id] = time.monotonic()
        return Refusal(
            "STORE_UNAVAILABLE",
            "This table's signing key is missing. Tell the host, who can restore the key or close the table.",
        )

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
