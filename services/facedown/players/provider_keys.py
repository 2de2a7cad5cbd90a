"""The public keys of the host's provider, from a URL or a file. They are read off the event loop."""

import asyncio
import json
import math
import time
from pathlib import Path

import jwt
import structlog

from facedown.players import metrics
from facedown.table.refusals import Refusal

# All in seconds.
REFRESH_AFTER = 300  # so a key that the provider withdraws works for this long
KEPT_IN_OUTAGE = 3600
BETWEEN_READS = 1  # however many JWTs name an unknown key
PATIENCE = 3

ALGORITHMS = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA")

logger = structlog.get_logger()


class UnreadableKeys(Exception):
    """With the reason, for the host."""


class ProviderKeys:
    def __init__(self, source: str) -> None:
        """Raises UnreadableKeys for a file. A URL is not asked until it is needed."""
        self._source, self._is_url = source, source.lower().startswith(("http://", "https://"))
        self._keys = [] if self._is_url else self._read()
        self._read_at = self._tried_at = -math.inf
        self._is_down = False
        self._reading: asyncio.Task[None] | None = None

    async def matching(self, key_id: str | None) -> list[jwt.PyJWK]:
        """Those with this id, or all for a JWT that names none."""
        asked = time.monotonic()
        if not self._held(key_id) or asked > self._read_at + REFRESH_AFTER:
            if self._reading is None or self._reading.done():
                self._reading = asyncio.create_task(self._refresh())
            if not (self._is_down and self._held(key_id)):
                try:
                    await asyncio.wait_for(asyncio.shield(self._reading), BETWEEN_READS + PATIENCE)
                except TimeoutError:
                    self._is_down = True
        if self._is_down and not self._held(key_id):
            raise Refusal("PROVIDER_UNAVAILABLE", "The host cannot reach its log-in provider. Try again.")
        return self._held(key_id)

    def _held(self, key_id: str | None) -> list[jwt.PyJWK]:
        if time.monotonic() > self._read_at + KEPT_IN_OUTAGE:
            return []
        return [key for key in self._keys if key_id is None or key.key_id in (key_id, None)]

    async def _refresh(self) -> None:
        await asyncio.sleep(max(0, self._tried_at + BETWEEN_READS - time.monotonic()))
        self._tried_at = time.monotonic()
        try:
            self._keys = await asyncio.to_thread(self._read)
            self._read_at, self._is_down = time.monotonic(), False
        except UnreadableKeys as fault:
            self._is_down = True
            metrics.PROVIDER_FAILURES.inc()
            logger.warning("the provider's keys cannot be read", why=str(fault))

    def _read(self) -> list[jwt.PyJWK]:
        try:
            if self._is_url:
                found = jwt.PyJWKClient(self._source, cache_jwk_set=False, timeout=PATIENCE).get_jwk_set()
            else:
                found = jwt.PyJWKSet.from_dict(dict(json.loads(Path(self._source).read_bytes())))
        except (jwt.PyJWTError, OSError, ValueError, TypeError, KeyError, RecursionError) as error:
            raise UnreadableKeys(str(error)) from None
        keys = [
            key for key in found if key.algorithm_name in ALGORITHMS and key.public_key_use in ("sig", None)
        ]
        if not keys:
            raise UnreadableKeys("It has no public key for signatures.")
        return keys
