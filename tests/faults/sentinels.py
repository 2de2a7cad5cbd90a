"""Sentinels that reach each other through proxies, so that they can be partitioned."""

from contextlib import ExitStack, contextmanager

from tests.support.deployments import Sentinel
from tests.support.redis_servers import LOOPBACK


def source_of(number):
    """Each calls from a loopback address of its own, by which a proxy knows it."""
    return f"127.0.0.{number + 2}"


class ProxiedSentinel(Sentinel):
    def __init__(self, folder, proxies):
        super().__init__(folder)
        self.proxies = proxies

    def add_sentinel(self, *settings):
        proxy = self.proxies[number := len(self.sentinels)]
        announced = f"sentinel announce-ip {LOOPBACK}", f"sentinel announce-port {proxy.port}"
        super().add_sentinel(*settings, *announced, f"bind-source-addr {source_of(number)}")
        proxy.target = self.sentinels[-1].port

    @contextmanager
    def isolated(self, number, ways):
        """What one Sentinel "sends" to the others, what it "hears" from them, or both, is held up."""
        with ExitStack() as stack:
            for other, proxy in enumerate(self.proxies):
                if other == number:
                    held = {"sends": "replies", "hears": "requests"}
                    stack.enter_context(proxy.partitioned(*map(held.get, ways)))
                else:
                    held = {"sends": "requests", "hears": "replies"}
                    stack.enter_context(proxy.partitioned(*map(held.get, ways), source=source_of(number)))
            yield
