"""A gRPC server in front of a worker, which can lose replies and alter what the worker says."""

import grpc

from facedown.v1 import table_service_pb2 as pb
from facedown.v1.audit_service_pb2 import ExportRecordResponse


class Relay(grpc.GenericRpcHandler):
    def __init__(self, api):
        self.channel = api.channel
        self.calls = []  # the method, metadata and bytes of each request
        self.lose = set()  # methods whose next reply is lost after the worker gave it
        self.alter = lambda update: None
        self.history = None  # if set, a Watch gets these updates and no others
        self.alter_record = lambda lines: lines
        self.unknown = set()  # methods that it refuses, as an older host would
        self.mute = False  # streams stay open, but carry nothing

    async def __aenter__(self):
        self.server = grpc.aio.server(handlers=[self])
        self.address = f"127.0.0.1:{self.server.add_insecure_port('127.0.0.1:0')}"
        await self.server.start()
        return self

    async def __aexit__(self, *_):
        await self.server.stop(0)

    def service(self, details):
        path, name = details.method, details.method.rpartition("/")[2]
        metadata = {key: value for key, value in details.invocation_metadata if key != "user-agent"}

        async def unary(request, context):
            self.calls.append((name, metadata, request))
            if name in self.unknown:
                await context.abort(grpc.StatusCode.UNIMPLEMENTED, "Method not found!")
            try:
                reply = await self.channel.unary_unary(path)(request, metadata=tuple(metadata.items()))
            except grpc.aio.AioRpcError as error:
                await context.abort(error.code(), error.details(), tuple(error.trailing_metadata()))
            if name in self.lose:
                self.lose.remove(name)
                await context.abort(grpc.StatusCode.UNAVAILABLE, "upstream reset")
            return reply

        async def watch(request, context):
            self.calls.append((name, metadata, request))
            async for data in self.channel.unary_stream(path)(request, metadata=tuple(metadata.items())):
                response = pb.WatchResponse.FromString(data)
                if response.HasField("update"):
                    self.alter(response.update)
                if not self.mute:
                    yield response.SerializeToString()

        async def replay(request, context):
            for update in self.history:
                yield pb.WatchResponse(update=update, behind=not update.over).SerializeToString()

        async def export(request, context):
            async for data in self.channel.unary_stream(path)(request, metadata=tuple(metadata.items())):
                lines = self.alter_record(ExportRecordResponse.FromString(data).lines)
                yield ExportRecordResponse(lines=lines).SerializeToString()

        if stream := {"Watch": replay if self.history else watch, "ExportRecord": export}.get(name):
            return grpc.unary_stream_rpc_method_handler(stream)
        return grpc.unary_unary_rpc_method_handler(unary)
