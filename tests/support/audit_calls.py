"""AuditService over a test's channel, and ways to reach into the store."""

import asyncio
import json

from facedown.store.names import index_key, shard_of, stream_key
from facedown.table_store.archive_readers import READERS
from facedown.v1 import audit_service_pb2 as pb
from facedown.v1.audit_service_pb2_grpc import AuditServiceStub
from tests.support.api import bearer, eventually
from tests.support.scribe import SHORT


def call(api, method, token="", **fields):
    request = getattr(pb, f"{method}Request")(**fields)
    return getattr(AuditServiceStub(api.channel), method)(request, metadata=bearer(token))


async def export(api, table, token):
    return "".join([page.lines async for page in call(api, "ExportRecord", token, table_id=table.id)])


async def replay(api, token="", **fields):
    """The first message, and every step."""
    first, *pages = [page async for page in call(api, "ReplayRecord", token, **fields)]
    return first, [step for page in pages for step in page.steps]


async def dispute(api, table, seat, **fields):
    return (await call(api, "FileDispute", table.tokens[seat], table_id=table.id, **fields)).dispute


def short_game(api, game="cockroach", **fields):
    return api.finished_table(game, options={game: SHORT[game]}, **fields)


def command(processes, *arguments, **settings):
    """Off the loop, on which the test's worker runs."""
    return asyncio.to_thread(processes.run, *arguments, **settings)


def stages(store, table):
    """The sorted sets of the audit that hold the table."""
    names = ("audits", "failed", "passed", "archived", "dropped")
    return [name for name in names if store.zscore(index_key(shard_of(table.id), name), table.id)]


def rewrite(store, table, seq, change):
    """Change one stored event, and leave the hashes alone."""
    log = stream_key(table.id, "log")
    stored = store.xrange(log)
    store.delete(log)
    for place, (stream_id, fields) in enumerate(stored, 1):
        if place == seq:
            fields[b"event"] = json.dumps(json.loads(fields[b"event"]) | change)
        store.xadd(log, fields, stream_id)


async def announced_worker(start_worker, store, archive):
    """A worker, once it has told the jobs of an archive that no other worker reads."""
    known = store.zcard(READERS)
    api = await start_worker(archive=str(archive))
    await eventually(lambda: asyncio.to_thread(lambda: store.zcard(READERS) > known))
    return api
