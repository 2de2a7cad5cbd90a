"""A game of Cosmic Poker ten times as long: the cost of an action, of loading the table, and of its audit."""

import asyncio
import time
from contextlib import aclosing
from functools import partial

from bench import sides
from bench.processes import SERVER_CORE, BenchFailed, on_core
from bench.reports import Rows
from bench.rounds import alternate, medians
from bench.trials import Figures, Meter, costs, settle
from facedown.audit.checks import Audit
from facedown.client import AsyncClient, Timing
from facedown.load.games import SEATS, actions, take_seats
from facedown.store.names import stream_key
from facedown.store.servers import connect
from facedown.table_store.log import TableLog

LIFETIME = 300  # seconds
DEEP_STACKS = {"chips": 1_000_000, "max_bet": 2}  # so that nobody goes broke


def long_game(rounds: int, hands: int) -> dict[str, Rows]:
    trials = {f"{count:,} hands": partial(_trial, count) for count in (hands // 10, hands)}
    rows = medians(alternate(trials, rounds))
    short, long = rows.values()
    ratios = {name: long[name] / short[name] for name in short}
    return {"game length": {**rows, "long against short": ratios}}


def _trial(hands: int) -> Figures:
    """The first worker plays. The other two have never seen the table when they are asked for it."""
    with sides.facedown("batched", sides.Hosting(workers=3, jobs=False)) as side:
        settle(side)
        try:
            return asyncio.run(asyncio.wait_for(_measure(side, hands), LIFETIME))
        except TimeoutError:
            raise BenchFailed(f"{hands} hands took more than {LIFETIME} s. Try fewer --hands.") from None


async def _measure(side: sides.Deployment, hands: int) -> Figures:
    del side.parts["server"][1:]
    async with AsyncClient(f"127.0.0.1:{side.ports[0]}") as client:
        made = await client.create_table("cosmic", SEATS, options={"hands": hands + 1, **DEEP_STACKS})
        table_id = made.table.id
        tokens = await take_seats(client, table_id)
        meter, count = Meter(side), 0
        async with aclosing(actions(client, table_id, tokens)) as played:
            async for action in played:
                count += 1
                if action.update.view.cosmic.hand_number > hands:
                    break
            else:
                raise BenchFailed(f"The game ended before its {hands} hands were played.")
        figures = {"actions": count, **costs(meter.read(), count)}
        figures["load_ms"] = await _load_ms(side.ports[1], table_id)
        side.redis.delete(stream_key(table_id, "checkpoint"))
        figures["load_without_checkpoint_ms"] = await _load_ms(side.ports[2], table_id)
        await client.close_table(table_id, made.owner_token)
    return {**figures, **await _audit(side.redis_url, table_id)}


async def _load_ms(port: int, table_id: str) -> float:
    async with AsyncClient(f"127.0.0.1:{port}", timing=Timing(deadline=LIFETIME)) as client:
        await client.describe_games()  # so that the time to connect is not counted
        began = time.perf_counter()
        await client.get_table(table_id)
        return (time.perf_counter() - began) * 1000


async def _audit(redis_url: str, table_id: str) -> Figures:
    servers = await connect(redis_url, 0)
    try:
        entries = [entry async for entry in TableLog(servers).entries(table_id)]
    finally:
        await servers.close()
    with on_core(SERVER_CORE):
        began = time.process_time()
        verdict = Audit(table_id).run(entries)
        seconds = time.process_time() - began
    if verdict.status != "passed":
        raise BenchFailed(f"The audit did not pass: {verdict.summary}")
    return {"audit_ms": seconds * 1000, "audit_events_per_s": verdict.events / seconds}
