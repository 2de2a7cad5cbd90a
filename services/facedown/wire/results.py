"""The answer to a move on a Play stream, as the bytes of a PlayResponse."""

from facedown.table.events import Entry
from facedown.table.refusals import Refusal
from facedown.v1 import table_service_pb2 as pb
from facedown.wire.encoding import field_header, varint, writers
from facedown.wire.errors import stream_status

RESULT = field_header(pb.PlayResponse.RESULTS_FIELD_NUMBER)
REQUEST_ID = field_header(pb.PlayResult.REQUEST_ID_FIELD_NUMBER)
HASH = field_header(pb.PlayResult.HASH_FIELD_NUMBER)
SUBSCRIPTION = varint(pb.PlayResult.SUBSCRIPTION_FIELD_NUMBER << 3)

_seq = writers(pb.PlayResult.DESCRIPTOR)["seq"]


def accepted(move: pb.PlayMove, entry: Entry) -> bytes:
    name, head = move.request_id.encode(), entry.hash
    parts = (
        SUBSCRIPTION + varint(move.subscription),
        REQUEST_ID(len(name)),
        name,
        _seq(entry.seq),
        HASH(len(head)),
        head,
    )
    result = b"".join(parts)
    return RESULT(len(result)) + result


def refused(move: pb.PlayMove, refusal: Refusal) -> bytes:
    status = stream_status(refusal)
    result = pb.PlayResult(subscription=move.subscription, request_id=move.request_id, status=status)
    return pb.PlayResponse(results=[result]).SerializeToString()
