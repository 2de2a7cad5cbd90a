"""Posts one receiver's messages, signed as Standard Webhooks says, and tries again those that fail."""

import asyncio
import base64
import hmac
import random
import time
from contextlib import suppress

import aiohttp
import structlog

from facedown.table.refusals import Refusal
from facedown.webhooks.messages import Message
from facedown.webhooks.outbox import Outbox
from facedown.webhooks.receivers import Receiver

AT_ONCE = 8  # requests to one receiver, from one process
TIMEOUT = 15  # seconds for a receiver's answer
CLAIM_LASTS = 30_000  # ms
POLL = 0.5  # seconds
MINUTE, HOUR = 60, 3600
PAUSES = (5, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 5 * HOUR, 10 * HOUR, 14 * HOUR, 20 * HOUR, 24 * HOUR)
GONE = 410

logger = structlog.get_logger()


class NotTaken(Exception):
    """Its message is for the admin, and holds nothing of the URL, nor of the answer but its status."""

    def __init__(self, why: str, retry_after: int = 0, is_final: bool = False) -> None:
        super().__init__(why)
        self.retry_after, self.is_final = retry_after, is_final


class Sender:
    def __init__(self, outbox: Outbox, name: str, receiver: Receiver) -> None:
        self._outbox, self._name, self._receiver = outbox, name, receiver

    async def run(self) -> None:
        """Never returns. A slow request holds up only its own place among those under way."""
        session = aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(TIMEOUT), cookie_jar=aiohttp.DummyCookieJar()
        )
        sending: set[asyncio.Task[None]] = set()
        async with session, asyncio.TaskGroup() as tasks:
            while True:
                if room := AT_ONCE - len(sending):
                    with suppress(Refusal):  # the collector logs that Redis is out of reach
                        claimed = await self._outbox.claim(room, CLAIM_LASTS)
                        sending |= {tasks.create_task(self._attempt(session, each)) for each in claimed}
                if sending:
                    _, sending = await asyncio.wait(
                        sending, timeout=POLL, return_when=asyncio.FIRST_COMPLETED
                    )
                else:
                    await asyncio.sleep(POLL)

    async def _attempt(self, session: aiohttp.ClientSession, stored: bytes) -> None:
        """If its outcome cannot be noted, the message comes up again when its claim ends."""
        try:
            message = Message.model_validate_json(stored)
            try:
                await self._post(session, message)
            except NotTaken as failure:
                await self._note_failure(message, failure)
            else:
                await self._outbox.note_delivery(message)
        except Exception as error:
            logger.error("a webhook will be sent again", receiver=self._name, exc_info=error)

    async def _post(self, session: aiohttp.ClientSession, message: Message) -> None:
        body, now = message.body.encode(), str(int(time.time()))
        keys = filter(None, (self._receiver.secret, self._receiver.old_secret))
        digests = (hmac.digest(key, f"{message.id}.{now}.".encode() + body, "sha256") for key in keys)
        headers = {
            "content-type": "application/json",
            "user-agent": "facedown",
            "webhook-id": message.id,
            "webhook-timestamp": now,
            "webhook-signature": " ".join(f"v1,{base64.b64encode(each).decode()}" for each in digests),
        }
        try:
            url = str(self._receiver.url)
            async with session.post(url, data=body, headers=headers, allow_redirects=False) as answer:
                status, wait = answer.status, answer.headers.get("retry-after", "")
        except TimeoutError:
            raise NotTaken(f"no answer in {TIMEOUT} s") from None
        except aiohttp.ClientError as error:
            raise NotTaken(_in_words(error)) from None
        if not 200 <= status < 300:
            why = f"HTTP {status}" + ", and redirects are not followed" * (300 <= status < 400)
            seconds = int(wait[:9]) if wait.isascii() and wait.isdigit() else 0
            raise NotTaken(why, min(seconds, 24 * HOUR), is_final=status == GONE)

    async def _note_failure(self, message: Message, failure: NotTaken) -> None:
        now, is_last = self._outbox.now(), failure.is_final or message.attempts >= len(PAUSES)
        pause = 0 if is_last else max(PAUSES[message.attempts] * random.uniform(1, 1.1), failure.retry_after)
        changes = {
            "attempts": message.attempts + 1,
            "tried_at": now,
            "error": str(failure),
            "is_given_up": is_last,
        }
        say, what = (
            (logger.error, "a webhook is given up") if is_last else (logger.warning, "a webhook failed")
        )
        say(what, receiver=self._name, message=message.id, why=str(failure))
        if await self._outbox.keep(message.model_copy(update=changes), now + round(1000 * pause)):
            logger.error("the oldest webhook that was given up is deleted", receiver=self._name)


def _in_words(error: aiohttp.ClientError) -> str:
    match error:
        case aiohttp.ClientConnectorCertificateError():
            return "its certificate is not trusted"
        case aiohttp.ClientConnectorDNSError():
            return "its host name is not known"
        case aiohttp.ClientConnectorError():
            return "no connection"
    return "no whole answer in HTTP"
