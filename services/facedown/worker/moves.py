"""A player's move, from Act or from a Play stream."""

import time

from facedown.engine import Move, UnreadableMove
from facedown.log.refused import RefusedMove, keep_refused
from facedown.table.deeds import Deed, move_deed
from facedown.table.events import Entry
from facedown.table.refusals import Refusal
from facedown.table.state import Table
from facedown.v1 import table_service_pb2 as pb
from facedown.wire.errors import is_retryable
from facedown.wire.moves import read_move
from facedown.worker import metrics
from facedown.worker.credentials import Caller
from facedown.worker.host import Host

QUOTED = 200  # characters kept of a refused move


async def play_move(host: Host, table_id: str, answer: pb.ActRequest | pb.PlayMove, caller: Caller) -> Entry:
    started = time.perf_counter()
    seat, seq = "", 0

    def decide(table: Table, now: int) -> Deed:
        nonlocal seat, seq
        seat, seq = caller.require(table, "seat"), table.seq
        table.check_prompt(seat, answer.prompt_id)
        return move_deed("player", seat, table.check_move(seat, _move(answer)))

    # The same for Act and Play, so that a move sent on one may be retried on the other.
    content = f"move {answer.prompt_id} {answer.text}".encode() + answer.move.SerializeToString()
    request = host.credentials.request(caller.token_hash, answer.request_id, content)
    try:
        entry = await host.rooms.write(table_id, decide, request)
    except Refusal as refusal:
        if seat and not is_retryable(refusal):
            host.rooms.tasks.spawn(_keep(host, table_id, seat, seq, answer, refusal))
        raise
    metrics.MOVE_SECONDS.observe(time.perf_counter() - started)
    return entry


def _move(answer: pb.ActRequest | pb.PlayMove) -> Move | str:
    try:
        return read_move(answer.move) if answer.HasField("move") else answer.text
    except UnreadableMove as fault:
        raise Refusal("MALFORMED_MOVE", str(fault)) from None


async def _keep(
    host: Host, table_id: str, seat: str, seq: int, answer: pb.ActRequest | pb.PlayMove, refusal: Refusal
) -> None:
    words = [answer.text or answer.move.verb]
    for value in answer.move.values[:QUOTED]:
        words += value.picks[:QUOTED]
        words += [str(value.amount)] if value.HasField("amount") else []
        words += (f"{share.seat} {share.amount}" for share in value.shares[:QUOTED])
    refused = RefusedMove(
        at=host.rooms.log.clock(table_id).now(),
        seq=seq,
        prompt_id=answer.prompt_id[:QUOTED],
        move=" ".join(words)[:QUOTED],
        reason=refusal.reason,
        message=refusal.message,
    )
    await keep_refused(host.rooms.log.servers, table_id, seat, refused)
