"""A player's move, from Act or from a Play stream."""

import time
from functools import lru_cache

from facedown.engine import Move, Seat, UnreadableMove
from facedown.table.events import LONGEST_SIGNED_MOVE, Entry, Moved
from facedown.table.keys import SIGNATURE_BYTES
from facedown.table.moving import is_signed_by_seat
from facedown.table.new_events import NewEvent, new_move
from facedown.table.refusals import Refusal
from facedown.table.state import Table
from facedown.table_store.refused import RefusedMove, keep_refused
from facedown.v1 import prompt_pb2
from facedown.v1 import table_service_pb2 as pb
from facedown.wire.errors import is_retryable
from facedown.wire.moves import read_move
from facedown.worker import metrics
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller

MOST_SLOTS, LARGEST_MOVE = 64, 32 << 10  # values, and bytes
QUOTED = 200  # characters kept of a refused move
SHORT = 200  # bytes; a longer move is parsed but not cached


async def play_move(
    worker: WorkerContext, table_id: str, answer: pb.ActRequest | pb.PlayMove, caller: Caller
) -> Entry:
    started = time.perf_counter()
    seat, player_id, seq = "", "", 0
    move = _as_sent(answer)

    def decide(table: Table, now: int) -> NewEvent:
        nonlocal seat, player_id, seq
        seat, seq = caller.require(table, "seat"), table.seq
        player = table.seating.players[seat]
        player_id = player.player_id
        table.check_prompt(seat, answer.prompt_id)
        if answer.signature or player.public_key:
            return _signed_move(table, seat, move, answer.signature)
        return new_move("player", seat, table.check_move(seat, _read(move)))

    # The same for Act and Play, so that a move sent on one may be retried on the other.
    # Without the signature, since a browser may sign the same move otherwise on a retry.
    content = f"move {answer.prompt_id} ".encode() + (move.encode() if isinstance(move, str) else move)
    request = worker.credentials.request(caller.token_hash, answer.request_id, content)
    try:
        entry = await worker.rooms.move(table_id, caller, decide, request)
    except Refusal as refusal:
        if seat and not is_retryable(refusal):
            worker.rooms.tasks.spawn(_keep_refused(worker, table_id, seat, player_id, seq, answer, refusal))
        raise
    metrics.MOVE_SECONDS.observe(time.perf_counter() - started)
    return entry


def _as_sent(answer: pb.ActRequest | pb.PlayMove) -> bytes | str:
    """Refuses what is too big to be a move of any game."""
    if not answer.HasField("move"):
        move: bytes | str = answer.text
    elif len(answer.move.values) > MOST_SLOTS:
        raise Refusal("MALFORMED_MOVE", f"A move has at most {MOST_SLOTS} values.")
    else:
        move = answer.move.SerializeToString()
    if len(move) > LARGEST_MOVE:
        raise Refusal("MALFORMED_MOVE", "The move is far too long.")
    return move


def _signed_move(table: Table, seat: Seat, text: bytes | str, signature: bytes) -> NewEvent:
    if not table.seating.players[seat].public_key:
        raise Refusal("WRONG_SIGNATURE", f"The move is signed, but {seat} has no key. SetKey gives it one.")
    if not isinstance(text, str) or len(signature) != SIGNATURE_BYTES:
        raise Refusal("WRONG_SIGNATURE", f"{seat} has a key, so its moves must be sent as text, and signed.")
    if len(text) > LONGEST_SIGNED_MOVE:
        raise Refusal("MALFORMED_MOVE", f"A signed move has at most {LONGEST_SIGNED_MOVE} characters.")
    legal = table.check_move(seat, text)
    moved = Moved(
        move=legal.text,
        sent=None if text == legal.text else text,
        asked_hash=table.asked[seat].hash.hex(),
        signature=signature.hex(),
    )
    if not is_signed_by_seat(table, seat, moved):
        raise Refusal("WRONG_SIGNATURE", f"The move is not signed, for this prompt, by the key of {seat}.")
    return NewEvent("player", moved, seat, legal)


def _read(move: bytes | str) -> Move | str:
    if isinstance(move, str):
        return move
    return _parsed(move) if len(move) <= SHORT else _parsed.__wrapped__(move)


@lru_cache(4096)
def _parsed(move: bytes) -> Move:
    """Cached, since the same few moves recur at every table."""
    try:
        return read_move(prompt_pb2.Move.FromString(move))
    except UnreadableMove as fault:
        raise Refusal("MALFORMED_MOVE", str(fault)) from None


async def _keep_refused(
    worker: WorkerContext,
    table_id: str,
    seat: str,
    player_id: str,
    seq: int,
    answer: pb.ActRequest | pb.PlayMove,
    refusal: Refusal,
) -> None:
    if player_id and await worker.players.refusal(player_id, "ban"):  # its erasure may be over already
        return
    words = [answer.text or answer.move.verb]
    for value in answer.move.values[:QUOTED]:
        words += value.picks[:QUOTED]
        words += [str(value.amount)] if value.HasField("amount") else []
        words += (f"{share.seat} {share.amount}" for share in value.shares[:QUOTED])
    refused = RefusedMove(
        at=worker.rooms.log.clock(table_id).now(),
        seq=seq,
        prompt_id=answer.prompt_id[:QUOTED],
        move=" ".join(words)[:QUOTED],
        reason=refusal.reason,
        message=refusal.message,
        player=player_id,
    )
    await keep_refused(worker.rooms.log.servers, table_id, seat, refused)
