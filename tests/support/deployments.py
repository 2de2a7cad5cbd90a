"""Redis of all three kinds, as real processes. Every primary of Sentinel and Cluster has one replica."""

from contextlib import contextmanager, suppress

import redis
from redis.crc import key_slot

from tests.support.processes import free_port, wait_until
from tests.support.redis_servers import LOOPBACK, ROOT_PASSWORD, Certificates, Server, secure_url

SERVICE = "tables"
HASTY, PATIENT = 1000, 120_000  # ms of silence after which a primary is replaced


def settles(condition, what):
    """Waits for a condition, through the errors of servers that are changing roles."""

    def holds():
        with suppress(redis.RedisError):
            return condition()

    return wait_until(holds, what)


class Standalone:
    replicas = 0

    def __init__(self, folder):
        self.folder, self.certificates = folder, Certificates(folder)
        self.servers, self.sentinels = [], []

    @classmethod
    @contextmanager
    def running(cls, folder, *more):
        deployment = cls(folder, *more)
        try:
            deployment.set_up()
            deployment.heal()
            yield deployment
        finally:
            for server in deployment.sentinels + deployment.servers:
                server.kill()

    def set_up(self):
        self.add_server()

    def add_server(self, *settings):
        self.servers.append(Server(self.folder, self.certificates, *settings))
        self.servers[-1].start()
        return self.servers[-1]

    def url(self, **changes):
        return secure_url("rediss", [self.servers[0].port], self.certificates, **changes)

    def primaries(self):
        return [server for server in self.servers if server.is_primary]

    def primary(self, tag):
        return self.primaries()[0]

    def replica_of(self, primary):
        [replica] = [each for each in self.servers if each("ROLE")[2:3] == [primary.port]]
        return replica

    def heal(self):
        """Every process runs, and every replica is in step, when this returns."""
        for server in self.servers + self.sentinels:
            server.revive()
        settles(self.is_whole, "Redis to be whole")

    def is_whole(self):
        states = [server.info("INFO", "replication") for server in self.servers]
        fed = [state for state in states if "state=online" in state.get("slave0", "")]
        linked = [state for state in states if state.get("master_link_status") == "up"]
        return not self.replicas or len(fed) == len(linked) == len(states) / 2

    def empty(self):
        for primary in self.primaries():
            primary("FLUSHALL")
            primary("FUNCTION", "FLUSH")

    @contextmanager
    def configured(self, name, value):
        before = self.servers[0]("CONFIG", "GET", name)[1]
        try:
            for server in self.servers:
                server("CONFIG", "SET", name, value)
            yield
        finally:
            for server in self.servers:
                server("CONFIG", "SET", name, before)

    def promote(self, replica):
        """Lets the deployment notice that this replica's primary is silent, and waits until it takes over."""
        self.set_patience(HASTY)
        settles(lambda: self.has_promoted(replica), "a failover")
        self.set_patience(PATIENT)


class Sentinel(Standalone):
    replicas = 1

    def set_up(self):
        primary = self.add_server()
        self.add_server(f"replicaof {LOOPBACK} {primary.port}")
        settles(super().is_whole, "the replica")
        settings = (
            f"sentinel monitor {SERVICE} {LOOPBACK} {primary.port} 2",
            f"sentinel auth-pass {SERVICE} {ROOT_PASSWORD}",
            f"sentinel down-after-milliseconds {SERVICE} {PATIENT}",
            f"sentinel failover-timeout {SERVICE} 2000",
        )
        for _ in range(3):
            self.add_sentinel(*settings)

    def add_sentinel(self, *settings):
        self.sentinels.append(Server(self.folder, self.certificates, *settings, sentinel=True))
        self.sentinels[-1].start()

    def url(self, service=SERVICE, **changes):
        ports = [sentinel.port for sentinel in self.sentinels]
        changes = {"sentinel_password": ROOT_PASSWORD} | changes
        return secure_url("rediss+sentinel", ports, self.certificates, f"/{service}", **changes)

    def is_whole(self):
        for sentinel in self.sentinels:
            # At its own pace, Sentinel takes ten seconds to turn an old primary into a replica.
            periods = ("info-period", 250, "ping-period", 250, "ask-period", 100, "publish-period", 250)
            sentinel("SENTINEL", "DEBUG", *periods, "tilt-trigger", PATIENT)
        if not super().is_whole():
            return False
        well = f"status=ok,address={LOOPBACK}:{self.primaries()[0].port},slaves=1,sentinels=3"
        return all(well in sentinel.info("INFO", "sentinel")["master0"] for sentinel in self.sentinels)

    def set_patience(self, patience):
        for sentinel in self.sentinels:
            sentinel("SENTINEL", "SET", SERVICE, "down-after-milliseconds", patience)

    def has_promoted(self, replica):
        named = (each("SENTINEL", "GET-MASTER-ADDR-BY-NAME", SERVICE) for each in self.sentinels)
        return all(int(port) == replica.port for _, port in named)


class Cluster(Standalone):
    replicas = 1

    def set_up(self):
        buses = [free_port() for _ in range(6)]
        for number, bus in enumerate(buses):
            server = self.add_server(
                "cluster-enabled yes",
                "tls-cluster yes",
                f"cluster-port {bus}",
                f"cluster-node-timeout {PATIENT}",
                "cluster-replica-validity-factor 0",
                "cluster-allow-replica-migration no",
            )
            server.id = server("CLUSTER", "MYID")
            server("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
            for other, other_bus in zip(self.servers[:-1], buses, strict=False):
                server("CLUSTER", "MEET", LOOPBACK, other.port, other_bus)
        for third, primary in enumerate(self.servers[:3]):
            primary("CLUSTER", "ADDSLOTSRANGE", 16384 * third // 3, 16384 * (third + 1) // 3 - 1)
        for primary, replica in zip(self.servers[:3], self.servers[3:], strict=True):
            settles(lambda: replica("CLUSTER", "REPLICATE", primary.id), "the nodes to meet")  # noqa: B023

    def url(self, **changes):
        ports = [server.port for server in self.servers[:3]]
        return secure_url("rediss+cluster", ports, self.certificates, **changes)

    def primary(self, tag):
        slot = key_slot(tag.encode())
        ranges = self.servers[0]("CLUSTER", "SLOTS")
        [port] = [owner[1] for first, last, owner, *_ in ranges if first <= slot <= last]
        return next(server for server in self.servers if server.port == port)

    def is_whole(self):
        """Each node has to know who replicates whom, or it would not vote in a failover."""
        views = {frozenset(map(_role, each("CLUSTER", "NODES").splitlines())) for each in self.servers}
        states = {server.info("CLUSTER", "INFO")["cluster_state"] for server in self.servers}
        well = all(flags in (b"master", b"slave") for view in views for _, flags, *_ in view)
        return len(views) == 1 and well and states == {"ok"} and super().is_whole()

    def set_patience(self, patience):
        for server in self.servers:
            if server.is_awake:
                server("CONFIG", "SET", "cluster-node-timeout", patience)

    def has_promoted(self, replica):
        awake = [server for server in self.servers if server.is_awake]
        return replica.is_primary and all(
            each.info("CLUSTER", "INFO")["cluster_state"] == "ok" for each in awake
        )

    @contextmanager
    def moving(self, tag):
        """The tag's slot is on its way to another primary. Gives a function that moves keys across."""
        slot, source = key_slot(tag.encode()), self.primary(tag)
        target, bystander = (primary for primary in self.primaries() if primary is not source)

        def carry(*keys):
            """These keys, or all."""
            if keys := keys or source("CLUSTER", "GETKEYSINSLOT", slot, 100_000):
                source("MIGRATE", LOOPBACK, target.port, "", 0, 30_000, "AUTH", ROOT_PASSWORD, "KEYS", *keys)

        target("CLUSTER", "SETSLOT", slot, "IMPORTING", source.id)
        source("CLUSTER", "SETSLOT", slot, "MIGRATING", target.id)
        try:
            yield carry
        finally:
            carry()
            for primary in (target, source, bystander):
                primary("CLUSTER", "SETSLOT", slot, "NODE", target.id)
            settles(self.is_whole, "the slot to settle")


def _role(line):
    node, _, flags, primary, _, _, _, _, *slots = line.split()
    return node, flags.removeprefix(b"myself,"), primary, *(slot for slot in slots if b"[" not in slot)


KINDS = {"standalone": Standalone, "sentinel": Sentinel, "cluster": Cluster}
