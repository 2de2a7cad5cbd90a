"""Receivers of webhooks, and the jobs' part in sending to them."""

import asyncio
import base64
from contextlib import AsyncExitStack

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from standardwebhooks import Webhook

from facedown.host import webhooks as wiring
from facedown.store.servers import connect
from facedown.webhooks import sender
from facedown.webhooks.receivers import Receiver
from tests.support.api import eventually


class Listener:
    """A receiver on the loopback. It takes only what the standard's own library accepts."""

    def __init__(self, name):
        self.secret = "whsec_" + base64.b64encode(name.encode().ljust(32)).decode()
        self.requests, self.taken = [], []  # each as (id, message)
        self.answer = lambda: web.Response(status=204)
        self.is_awake = asyncio.Event()
        self.is_awake.set()

    async def handle(self, request):
        self.last = await request.read(), dict(request.headers)
        received = request.headers["webhook-id"], Webhook(self.secret).verify(*self.last)
        self.requests.append(received)
        await self.is_awake.wait()
        if (answer := self.answer()).status < 300:
            self.taken.append(received)
        return answer

    async def has(self, count, which="taken"):
        async def enough():
            return len(getattr(self, which)) >= count

        await eventually(enough)
        return [message for _, message in getattr(self, which)]


@pytest.fixture
async def listen():
    async with AsyncExitStack() as stack:

        async def start(name="league"):
            listener = Listener(name)
            server = await stack.enter_async_context(RawTestServer(listener.handle, host="127.0.0.1"))
            stack.callback(listener.is_awake.set)
            listener.url = str(server.make_url("/hook?key=hush"))
            return listener

        yield start


@pytest.fixture
async def send_to(redis_url, monkeypatch, listen):
    """Runs the jobs' part in this process, for receivers by name. Gives its task."""
    monkeypatch.setattr(wiring, "COLLECT_EVERY", 0.05)
    monkeypatch.setattr(sender, "POLL", 0.02)
    servers, tasks = await connect(redis_url), []

    async def start(settings=None, **listeners):
        receivers = {
            name: Receiver(**{"url": each.url, "secret": each.secret} | (settings or {}))
            for name, each in listeners.items()
        }
        webhooks = wiring.Webhooks(servers, receivers)
        await webhooks.announce()
        tasks.append(asyncio.create_task(webhooks.run()))
        return tasks[-1]

    yield start
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    await servers.close()
