"""A scripted host. It shows a player every kind of slot, and the mishaps that a game brings too rarely."""

import hashlib
import queue
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc

from facedown.engine import Choice, Pick, Range, Split
from facedown.v1 import prompt_pb2, table_pb2
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.table_service_pb2_grpc import TableServiceServicer, add_TableServiceServicer_to_server
from tests.support.api import choice_fields

COMMITMENT, TOKEN, ROUNDS = b"c" * 32, "the-token", 60

EVERY_SLOT = Choice(
    "juggle",
    (
        Pick("cards", "card", ("7", "7", "K"), 0, 3),
        Pick("take", "card", ("2", "3", "4"), 0, 2, within="cards", prefix="take"),
        Range("amount", 0, 1, prefix="for"),
        Split("levy", 5, {"p2": 2, "p3": 4, "p4": 1}, prefix="from"),
    ),
)
NEWER = {"verb": "teleport", "slots": [{"name": "whither"}]}  # as a slot of an unknown kind is parsed
DEFAULT = prompt_pb2.Move(verb="pass")
DEFAULTS = {"structured_default": DEFAULT, "default_move": "pass"}
KNOWN_AND_NEWER = prompt_pb2.Prompt(choices=[NEWER, choice_fields(EVERY_SLOT)], **DEFAULTS)
ONLY_NEWER = prompt_pb2.Prompt(choices=[NEWER], **DEFAULTS)


def head(seq):
    return seq.to_bytes(32)


def asked_hash(prompt_id):
    return hashlib.sha256(prompt_id.encode()).digest()


def update(seq, behind=False, **fields):
    return pb.WatchResponse(update=table_pb2.Update(seq=seq, hash=head(seq), **fields), behind=behind)


def asking(seq, prompt_id, prompt=KNOWN_AND_NEWER, behind=False):
    response = update(seq, behind, prompt=prompt)
    response.update.prompt.id, response.update.prompt.asked_hash = prompt_id, asked_hash(prompt_id)
    return response


def refuse(context, code, reason):
    context.set_trailing_metadata([("facedown-reason", reason)])
    context.abort(code, "So the script says.")


class Drill(TableServiceServicer):
    def __init__(self):
        self.requests = {name: [] for name in ("GetTable", "JoinTable", "RevealEntropy", "Act", "Watch")}
        self.headers = []
        self.swapped_key = b""  # shown in place of the one that the seat sent
        self._writes = queue.Queue()
        self._streams = [self._cut_by_a_proxy, self._rolled_back, self._finished]

    def GetTable(self, request, context):
        self._fail_first("GetTable", request, context)
        return pb.GetTableResponse(table={"commitment": COMMITMENT})

    def JoinTable(self, request, context):
        self._fail_first("JoinTable", request, context)
        table = {"players": [{"seat": "p1", "public_key": self.swapped_key or request.public_key}]}
        return pb.JoinTableResponse(seat="p1", token=TOKEN, table=table)

    def RevealEntropy(self, request, context):
        self._fail_first("RevealEntropy", request, context)
        self._writes.put(request)
        return pb.RevealEntropyResponse()

    def Act(self, request, context):
        self._fail_first("Act", request, context)
        self._writes.put(request)
        if request.prompt_id == "stale":
            refuse(context, grpc.StatusCode.FAILED_PRECONDITION, "STALE_PROMPT")
        return pb.ActResponse()

    def Watch(self, request, context):
        self._note("Watch", request, context)
        return self._streams.pop(0)(context)

    def _cut_by_a_proxy(self, context):
        yield from self._answered(update(1, table={"state": table_pb2.TABLE_STATE_REVEALING}))
        yield asking(2, "past", behind=True)
        yield from self._answered(asking(3, "stale"))
        context.abort(grpc.StatusCode.INTERNAL, "The stream was reset.")

    def _rolled_back(self, context):
        for number in range(ROUNDS):
            yield from self._answered(asking(4 + 2 * number, f"round-{number}"))
            yield asking(5 + 2 * number, f"round-{number}")
            yield pb.WatchResponse(heartbeat={})
        yield from self._answered(asking(4 + 2 * ROUNDS, "undone", ONLY_NEWER))
        refuse(context, grpc.StatusCode.DATA_LOSS, "HISTORY_LOST")

    def _finished(self, context):
        yield from self._answered(asking(4 + 2 * ROUNDS, "undone", ONLY_NEWER))
        yield update(5 + 2 * ROUNDS, over=True)

    def _answered(self, response):
        yield response
        self._writes.get(timeout=60)

    def _note(self, method, request, context):
        self.requests[method].append(request)
        self.headers.append((method, dict(context.invocation_metadata())))

    def _fail_first(self, method, request, context):
        self._note(method, request, context)
        if len(self.requests[method]) == 1:
            refuse(context, grpc.StatusCode.UNAVAILABLE, "STORE_UNAVAILABLE")


@contextmanager
def running_drill():
    drill, server = Drill(), grpc.server(ThreadPoolExecutor(4))
    add_TableServiceServicer_to_server(drill, server)
    drill.address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    server.start()
    try:
        yield drill
    finally:
        server.stop(None)
