"""SIGTERM, to a real worker."""

import asyncio

from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from facedown.v1 import table_service_pb2 as pb
from tests.store.steps import length, next_move, on, watching
from tests.support.api import Api, new_id, next_update, refused


@on("standalone")
async def test_a_worker_drains_and_its_streams_resume_on_another(deployment, processes, api):
    [server] = deployment.servers
    worker = await asyncio.to_thread(processes.worker, deployment.url())
    async with Api(worker.address) as leaving:
        acted, played = await leaving.table(), await leaving.table()
        health = HealthStub(leaving.channel).Watch(HealthCheckRequest())
        assert (await health.read()).status == HealthCheckResponse.SERVING
        start, watch = await leaving.now(acted), await watching(leaving, acted)
        move = await next_move(leaving, acted)
        seat = (await leaving.now(played)).waiting[0].seat
        play = leaving.stub.Play()
        await play.write(
            pb.PlayRequest(subscriptions=[{"id": 1, "table_id": played.id, "token": played.tokens[seat]}])
        )
        prompt = (await play.read()).updates[0].update.prompt
        answer = {
            "subscription": 1,
            "request_id": new_id(),
            "prompt_id": prompt.id,
            "text": prompt.default_move,
        }

        server("CLIENT", "PAUSE", 60_000, "WRITE")  # holds the appends in flight
        try:
            acting = move()
            await play.write(pb.PlayRequest(moves=[answer]))
            for _ in range(5):  # the worker has taken both moves by the time that it has answered these
                await leaving.call("DescribeGames")
            worker.terminate()
            assert (await health.read()).status == HealthCheckResponse.NOT_SERVING
        finally:
            server("CLIENT", "UNPAUSE")
        health.cancel()

        result, results, seen = await acting, [], start
        with refused("UNAVAILABLE", "DRAINING"):
            while True:
                results += (await play.read()).results
        with refused("UNAVAILABLE", "DRAINING"):
            while True:
                seen = await next_update(watch)

    assert await asyncio.to_thread(worker.wait) == 0
    assert [each.seq for each in results] == [length(deployment, played)] == [start.seq + 1]
    later = await (await next_move(api, acted))()
    resumed = api.as_seat("Watch", acted, None, after_seq=seen.seq, after_hash=seen.hash)
    missed = [(await next_update(resumed)).hash for _ in range(later.seq - seen.seq)]
    assert missed == [result.hash, later.hash][seen.seq - start.seq :]
