"""Which primary holds each hash tag.

redis-py's Sentinel and Cluster clients send commands again by themselves, and the former believes the first
Sentinel that answers, however stale. So the servers are asked here, over redis-py's plain connections.
"""

import asyncio
from typing import Any

from redis.asyncio import ConnectionPool
from redis.crc import key_slot
from redis.exceptions import RedisError, ResponseError

from facedown.store.names import HOST, SHARDS
from facedown.store.node import Command, Node, as_dict, connections, exchange, unavailable
from facedown.store.urls import Address, BadUrl, RedisUrl, wrong_kind

TAGS = (*SHARDS, HOST)
TIMEOUT = 1  # seconds for a server to say where the primaries are


class Topology:
    """A standalone server, which holds everything."""

    def __init__(self, url: RedisUrl) -> None:
        self.primaries: dict[str, Node] = {}
        self.slots = dict.fromkeys(TAGS, "")
        self._url = url
        self._nodes: dict[Address, Node] = {}
        self._lookup_pools: dict[Address, ConnectionPool] = {}

    async def refresh(self) -> None:
        """Find the primaries again. If that fails, they stay as they were."""
        found = await self._find()
        before = set(self.primaries.values())
        for tag, address in found.items():
            self.move(tag, address)
        for retired in before - set(self.primaries.values()):
            await retired.close()

    def node_at(self, address: Address) -> Node:
        if address not in self._nodes:
            self._nodes[address] = Node(self._url, address)
        return self._nodes[address]

    def move(self, tag: str, address: Address) -> None:
        node = self.node_at(address)
        if self.primaries.get(tag) is not node:
            self.primaries[tag] = node
            node.clock.lose_contact()  # the move counts as an outage, so that clocks are extended

    async def close(self) -> None:
        closing = [each.close() for each in self._nodes.values()]
        closing += [pool.aclose() for pool in self._lookup_pools.values()]
        await asyncio.gather(*closing, return_exceptions=True)

    async def _find(self) -> dict[str, Address]:
        return dict.fromkeys(TAGS, self._url.seeds[0])

    async def _ask(self, address: Address, login: dict[str, str], *commands: Command) -> Any:
        """The replies, or the first error."""
        if address not in self._lookup_pools:
            self._lookup_pools[address] = connections(self._url, address, **login)
        try:
            hello, *replies = await exchange(self._lookup_pools[address], [("HELLO", 2), *commands], TIMEOUT)
        except (RedisError, OSError) as error:
            return error
        if isinstance(hello, list) and (mode := as_dict(hello)[b"mode"].decode()) != self._url.kind:
            return wrong_kind(mode)
        return next((reply for reply in replies if isinstance(reply, ResponseError)), replies)


class Sentinels(Topology):
    """One primary, as named by the Sentinel that knows of the latest failover."""

    async def _find(self) -> dict[str, Address]:
        url = self._url
        asked = [("SENTINEL", question, url.service) for question in ("MASTER", "GET-MASTER-ADDR-BY-NAME")]
        answers = await asyncio.gather(*(self._ask(seed, url.sentinel_login, *asked) for seed in url.seeds))
        known = [answer for answer in answers if isinstance(answer, list)]
        if not known:
            if any("No such master" in str(answer) for answer in answers):
                raise BadUrl("The Sentinels know no primary by the name that ends the Redis URL.")
            raise _no_primary("no Sentinel answers", answers)
        _, (host, port) = max(known, key=lambda answer: int(as_dict(answer[0])[b"config-epoch"]))
        return dict.fromkeys(TAGS, Address(host.decode(), int(port)))


class Cluster(Topology):
    """A primary for each slot. The node that last knew them is asked first, for as long as it is well."""

    def __init__(self, url: RedisUrl) -> None:
        super().__init__(url)
        self.slots = {tag: tag for tag in TAGS}
        self._members = list(url.seeds)

    async def _find(self) -> dict[str, Address]:
        errors = []
        for member in self._members:
            answer = await self._ask(member, self._url.login, ("CLUSTER", "INFO"), ("CLUSTER", "SLOTS"))
            if not isinstance(answer, list):
                errors.append(answer)
            elif b"cluster_state:ok" in answer[0]:
                ranges = {
                    range(first, last + 1): [
                        address_of(host and host.decode(), port, member) for host, port, *_ in nodes
                    ]
                    for first, last, *nodes in answer[1]
                }
                others = (address for addresses in ranges.values() for address in addresses)
                self._members = list(dict.fromkeys([member, *others, *self._url.seeds]))
                slots = {tag: key_slot(tag.encode()) for tag in TAGS}
                found = {
                    tag: nodes[0] for held, nodes in ranges.items() for tag in TAGS if slots[tag] in held
                }
                if len(found | self.primaries) == len(TAGS):
                    return found
        raise _no_primary("the Cluster is down", errors)


def address_of(host: str | None, port: int, asked: Address) -> Address:
    """A Cluster node that leaves a host out means its own."""
    return Address(host.strip("[]") if host and host != "?" else asked.host, port)


def _no_primary(why: str, errors: list[Exception]) -> Exception:
    if errors and all(isinstance(error, BadUrl) for error in errors):
        return errors[0]
    refusal = unavailable(why)
    refusal.__cause__ = next(iter(errors), None)
    return refusal


TOPOLOGIES = {"standalone": Topology, "sentinel": Sentinels, "cluster": Cluster}
