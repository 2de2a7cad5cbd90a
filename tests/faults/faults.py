"""The faults. Each does its harm while games go on, and mends it before it returns."""

import fcntl
import resource
import signal
from asyncio import sleep, to_thread
from contextlib import ExitStack, asynccontextmanager, suppress
from functools import partial

from facedown.store.names import shard_of
from tests.faults.stage import WORKERS
from tests.support.processes import wait_until


async def kill_worker(stage, random):
    number = random.randrange(WORKERS)
    stage.workers[number].kill()
    stage.recoveries.append(await stage.players.play_on())
    await _replace_worker(stage, number)


async def drain_worker(stage, random):
    number = random.randrange(WORKERS)
    stage.workers[number].terminate()
    assert await _replace_worker(stage, number) == 0


async def freeze_worker(stage, random):
    worker = random.choice(stage.workers)
    worker.send_signal(signal.SIGSTOP)
    await sleep(random.uniform(0.2, 4))
    worker.send_signal(signal.SIGCONT)


async def drop_replies(stage, random):
    await _drop_then_cut(random.choice(stage.proxies), random)


async def cut_connections(stage, random):
    for proxy in random.sample(stage.proxies, random.randint(1, WORKERS)):
        proxy.cut()


async def drop_redis_replies(stage, random):
    primary = _busy_primary(stage, random)
    await _drop_then_cut(random.choice(stage.links)[primary.port], random)


async def cut_redis_connections(stage, random):
    await to_thread(_busy_primary(stage, random), "CLIENT", "KILL", "USER", "facedown")


async def restart_redis(stage, random):
    await _suffer(stage, _busy_primary(stage, random).kill, random.uniform(0, 1))


async def freeze_redis(stage, random):
    await _suffer(stage, _busy_primary(stage, random).freeze, random.uniform(0.2, 4))


async def restart_replica(stage, random):
    await _suffer(stage, stage.redis.replica_of(_busy_primary(stage, random)).kill, random.uniform(0, 1))


async def outlast_the_clocks(stage, random):
    primary = _busy_primary(stage, random)
    victim = stage.redis.replica_of(primary) if stage.redis.replicas else primary
    await _suffer(stage, victim.kill, stage.players.turn_seconds + random.uniform(-1, 2))


async def fail_over_killed(stage, random):
    await _fail_over(stage, random, "kill")


async def fail_over_frozen(stage, random):
    await _fail_over(stage, random, "freeze")


async def move_slot(stage, random):
    shard, share, pause = _busy_shard(stage, random), random.random(), random.uniform(0, 1.5)
    keys = stage.redis.primary(shard)("KEYS", f"fd:{{{shard}}}:*")
    moving = stage.redis.moving(shard)
    carry = await to_thread(moving.__enter__)
    await to_thread(carry, *keys[: 1 + int(share * len(keys))])
    await sleep(pause)
    await to_thread(moving.__exit__, None, None, None)


async def partition_worker_one_way(stage, random):
    await _partition_workers(stage, random, random.choice(["requests", "replies"]))


async def partition_worker_both_ways(stage, random):
    await _partition_workers(stage, random, "requests", "replies")


async def fail_over_unseen(stage, random):
    """One worker is cut off meanwhile, and what it had sent arrives afterwards."""
    directions = random.choice([["requests"], ["replies"], ["requests", "replies"]])
    async with _partitioned(list(random.choice(stage.links).values()), directions):
        await _fail_over(stage, random, random.choice(["kill", "freeze"]))


async def partition_sentinel_one_way(stage, random):
    await _fail_over_partitioned(stage, random, random.choice(["sends", "hears"]))


async def partition_sentinel_both_ways(stage, random):
    await _fail_over_partitioned(stage, random, "sends", "hears")


async def fill_memory(stage, random):
    primary = _busy_primary(stage, random)
    await to_thread(primary, "CONFIG", "SET", "maxmemory", 1)
    await sleep(random.uniform(0.2, 4))
    await to_thread(primary, "CONFIG", "SET", "maxmemory", 0)


async def fill_disk(stage, random):
    """A limit on the size of its files cuts a write to the append-only file short, at which Redis exits."""
    primary = _busy_primary(stage, random)
    size = max(file.stat().st_size for file in primary.folder.glob("appendonlydir/*.incr.aof"))
    for limit, value in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_FSIZE, size + random.randrange(4000))):
        resource.prlimit(primary.process.pid, limit, (value, value))
    await to_thread(wait_until, lambda: primary.process.poll() is not None, "the disk to fill")
    await _suffer(stage, primary.kill, random.uniform(0, 1))


async def slow_archive(stage, random):
    """While a file is leased, whoever else opens it waits."""
    newest = sorted(stage.archive.glob("*/*.gz"), key=lambda file: file.stat().st_mtime)[-50:]
    with ExitStack() as stack:
        leased = []
        for path in (stage.archive / "archive-id", *newest):
            file = stack.enter_context(path.open("rb"))
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # the default, SIGIO, would end this process
            await to_thread(wait_until, partial(_lease, file), "a lease")
            leased.append(file)
        await to_thread(wait_until, lambda: any(map(_is_waited_for, leased)), "a reader of the archive")
        await sleep(random.uniform(0.2, 4))


async def upgrade_workers(stage, random):
    """One at a time, with play between. For a stage that began on the release."""
    for number in random.sample(range(WORKERS), WORKERS):
        stage.workers[number].terminate()
        assert await _replace_worker(stage, number) == 0
        await stage.players.play_on()
    stage.players.add_chairs("players", "socket")  # which the release does not have


def _lease(file):
    with suppress(BlockingIOError):  # it is being read
        return fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK) == 0


def _is_waited_for(file):
    return fcntl.fcntl(file, fcntl.F_GETLEASE) != fcntl.F_WRLCK


async def _partition_workers(stage, random, *directions):
    """Some or all of them, from one primary or from every server."""
    ports = random.choice([[_busy_primary(stage, random).port], list(stage.links[0])])
    workers = random.sample(stage.links, random.randint(1, WORKERS))
    proxies = [links[port] for links in workers for port in ports]
    async with _partitioned(proxies, directions):
        await sleep(random.uniform(0.2, 4))


@asynccontextmanager
async def _partitioned(proxies, directions):
    """The block begins once the partition has held something up."""
    before = sum(proxy.held for proxy in proxies)
    with ExitStack() as stack:
        for proxy in proxies:
            stack.enter_context(proxy.partitioned(*directions))
        await to_thread(wait_until, lambda: sum(proxy.held for proxy in proxies) > before, "traffic")
        yield


async def _fail_over_partitioned(stage, random, *ways):
    """The two other Sentinels have to replace the primary by themselves."""
    with stage.redis.isolated(random.randrange(3), ways):
        await _fail_over(stage, random, "kill")


async def _replace_worker(stage, number):
    status = await to_thread(stage.workers[number].wait)
    await stage.start_worker(number)
    return status


async def _drop_then_cut(proxy, random):
    proxy.drop_replies()
    await sleep(random.uniform(0.2, 1))
    proxy.cut()


async def _suffer(stage, harm, seconds):
    harm()
    await sleep(seconds)
    await to_thread(stage.redis.heal)


async def _fail_over(stage, random, harm):
    primary = _busy_primary(stage, random)
    replica = stage.redis.replica_of(primary)
    getattr(primary, harm)()
    await to_thread(stage.redis.promote, replica)
    await to_thread(stage.redis.heal)


def _busy_shard(stage, random):
    """That of a table in play, or of one of the latest players."""
    tables = [chair.table_id for chair in stage.players.chairs]
    return shard_of(random.choice(tables + list(stage.players.lives)[-3:]))


def _busy_primary(stage, random):
    return stage.redis.primary(_busy_shard(stage, random))


_ANYWHERE = (
    *(kill_worker, kill_worker, drain_worker, freeze_worker),
    *(drop_replies, drop_replies, cut_connections, drop_redis_replies, cut_redis_connections),
    *(partition_worker_one_way, partition_worker_both_ways),
    *(restart_redis, freeze_redis, fill_memory, fill_disk, slow_archive),
)
_REPLICATED = (*_ANYWHERE, restart_replica, fail_over_killed, fail_over_frozen, fail_over_unseen)
DECKS = {
    "standalone": (*_ANYWHERE, drop_redis_replies, partition_worker_one_way, partition_worker_both_ways),
    "sentinel": (*_REPLICATED, partition_sentinel_one_way, partition_sentinel_both_ways),
    "cluster": (*_REPLICATED, move_slot, move_slot),
}


def schedule(kind, count, random):
    """The kind's deck, dealt as often as needed and shuffled, with one long outage in every 50 faults."""
    long, deck = [outlast_the_clocks] * (count // 50), random.sample(DECKS[kind], len(DECKS[kind]))
    faults = long + (deck * count)[: count - len(long)]
    random.shuffle(faults)
    return faults


async def inflict(stage, faults, random, say=print):
    """Then has every game played to its end, and gives the findings."""
    for number, fault in enumerate(faults, 1):
        await fault(stage, random)
        say(f"{number:3} {fault.__name__}: playing on after {await stage.players.play_on():.2f} s")
    await stage.players.finish()
    return await to_thread(stage.missing_reports) + stage.findings() + await stage.audit()
