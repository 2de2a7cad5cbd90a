"""The RPCs by which the admin sees how webhooks fare, and sends them again."""

import secrets

from facedown.table.refusals import Refusal
from facedown.v1 import webhook_service_pb2 as pb
from facedown.webhooks.collector import SAYS_SERVED
from facedown.webhooks.messages import id_for, new_message
from facedown.webhooks.outbox import Outbox, all_outboxes
from facedown.wire.tables import timestamp
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller
from facedown.worker.pages import Page


class WebhookCalls:
    def __init__(self, worker: WorkerContext) -> None:
        self._servers = worker.rooms.log.servers

    async def list_webhook_receivers(
        self, request: pb.ListWebhookReceiversRequest, caller: Caller
    ) -> pb.ListWebhookReceiversResponse:
        caller.require_admin()
        receivers = [
            pb.WebhookReceiver(
                name=state.name,
                origin=state.origin,
                events=state.events.split(),
                delivery_time=timestamp(state.delivered) if state.delivered else None,
                served=state.served > outbox.now() - 4 * SAYS_SERVED,
                **(await outbox.counts())._asdict(),
            )
            for outbox in await all_outboxes(self._servers)
            if (state := await outbox.state())
        ]
        return pb.ListWebhookReceiversResponse(receivers=sorted(receivers, key=lambda each: each.name))

    async def list_webhook_failures(
        self, request: pb.ListWebhookFailuresRequest, caller: Caller
    ) -> pb.ListWebhookFailuresResponse:
        outbox, page = await self._outbox(request.receiver, caller), Page.of(request)
        ids, token = page.cut(await outbox.failed(page.size + 1, page.before))
        failures = [
            pb.WebhookFailure(
                attempt_time=timestamp(message.tried_at),
                next_time=timestamp(next_try) if next_try else None,
                **message.model_dump(include={"id", "type", "body", "attempts", "error"}),
            )
            for message, next_try in await outbox.get(ids)
        ]
        return pb.ListWebhookFailuresResponse(failures=failures, next_page_token=token)

    async def resend_webhooks(
        self, request: pb.ResendWebhooksRequest, caller: Caller
    ) -> pb.ResendWebhooksResponse:
        outbox = await self._outbox(request.receiver, caller)
        return pb.ResendWebhooksResponse(count=await outbox.resend(request.message_id))

    async def send_test_webhook(
        self, request: pb.SendTestWebhookRequest, caller: Caller
    ) -> pb.SendTestWebhookResponse:
        outbox = await self._outbox(request.receiver, caller)
        message = new_message("webhook.test", request.request_id or secrets.token_hex(16), outbox.now(), {})
        await outbox.add([message], once=True)
        return pb.SendTestWebhookResponse(message_id=message.id)

    async def forget_webhook_receiver(
        self, request: pb.ForgetWebhookReceiverRequest, caller: Caller
    ) -> pb.ForgetWebhookReceiverResponse:
        await (await self._outbox(request.receiver, caller)).forget()
        return pb.ForgetWebhookReceiverResponse()

    async def _outbox(self, name: str, caller: Caller) -> Outbox:
        caller.require_admin()
        if await (outbox := Outbox(self._servers, id_for(name))).state() is None:
            raise Refusal("UNKNOWN_RECEIVER", "The jobs have served no receiver of that name.")
        return outbox
