"""One seat at one table: it reveals its entropy, checks the host, keeps a receipt and passes windows."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from pathlib import Path
from random import Random

from google.protobuf.timestamp_pb2 import Timestamp
from grpc import StatusCode

from facedown.bots import MEMORY, Bot, Situation
from facedown.client.calls import Calls
from facedown.client.checks import HostChecks
from facedown.client.errors import FacedownError, Refused, TooLate, history_lost
from facedown.client.moves import AnyMove, sendable
from facedown.client.passing import Passing, is_window, offers_a_play
from facedown.client.receipts import ReceiptFile
from facedown.client.tickets import Ticket
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.audit_service_pb2 import Dispute, SignHeadResponse
from facedown.v1.prompt_pb2 import Prompt
from facedown.v1.table_pb2 import TABLE_STATE_REVEALING, Happening, Table, Update
from facedown.wire.games import read_options, read_view
from facedown.wire.moves import read_happening, read_prompt


class AsyncSeat:
    """Made by `join` or `resume`. It reveals, checks and passes only while `updates` or `play` runs."""

    def __init__(
        self,
        client: Calls,
        ticket: Ticket,
        table: Table,
        receipt: Path | None,
        passing: Passing | None,
    ) -> None:
        self.ticket = ticket
        self.table = table
        self.passing = passing  # None leaves windows to the caller
        self.story: deque[Happening] = deque(maxlen=MEMORY)
        self._client = client
        self._watch = client.watch(ticket.table_id, ticket.token, after_seq=0)
        self._checks = HostChecks(ticket)
        self._receipt = ReceiptFile(receipt, ticket)
        self._expected_hashes = dict(self._receipt.heads)  # by seq; the stream must match them
        self._last_receipt_seq = max(self._expected_hashes, default=0)
        self._answered = self._timed_prompt = ""  # prompt ids
        self._asked_at = 0.0
        self._pass_timer: asyncio.TimerHandle | None = None
        self._pass_tasks: set[asyncio.Task[None]] = set()
        self._revealed = not ticket.entropy

    @property
    def seat(self) -> str:
        return self.ticket.seat

    @property
    def latest(self) -> Update:
        return self._watch.latest

    @property
    def behind(self) -> bool:
        """The log has later updates than `latest`."""
        return self._watch.behind

    @property
    def prompt(self) -> Prompt | None:
        """What the seat is asked now: never a prompt from the past, or one that it has answered."""
        prompt = self.latest.prompt
        return prompt if prompt.id not in ("", self._answered) and not self.behind else None

    @property
    def passes_in(self) -> float | None:
        """Seconds until the open window is passed, unless it is held."""
        return (
            max(0.0, self._pass_timer.when() - asyncio.get_running_loop().time())
            if self._pass_timer
            else None
        )

    def seconds_until(self, deadline: Timestamp) -> float:
        return self._watch.seconds_until(deadline)

    async def updates(self) -> AsyncGenerator[Update]:
        """Every update from the table's first to its last. Raises HistoryLost or Unfair."""
        try:
            async with aclosing(self._watch.updates()) as updates:
                async for update in updates:
                    self._accept(update)
                    if not self.behind:
                        await self._reveal_if_due()
                    self._start_pass_timer()
                    yield update
        finally:
            self.hold()
            self._timed_prompt = ""

    async def act(self, move: AnyMove, prompt_id: str = "") -> pb.ActResponse:
        """Answer the open prompt, or the one named. After BadMove it is still open, and held."""
        prompt_id = prompt_id or (self.prompt.id if self.prompt else "")
        if not prompt_id:
            message = f"{self.seat} is not asked for a move now."
            raise TooLate(StatusCode.PERMISSION_DENIED, "NOT_YOUR_PROMPT", message)
        if prompt_id == self._timed_prompt:
            self.hold()
        move = sendable(move)
        self._receipt.sent(prompt_id, move)
        done = await self._client.act(self.ticket.table_id, self.ticket.token, prompt_id, move)
        if prompt_id == self.latest.prompt.id:
            self._answered = prompt_id
        if done.seq > self.latest.seq:
            self._expected_hashes[done.seq] = done.hash
        return done

    def hold(self) -> None:
        """Keep the open window until the seat answers it, or its clock runs out."""
        if self._pass_timer:
            self._pass_timer.cancel()
            self._pass_timer = None

    def release(self) -> None:
        """Undo `hold`."""
        self.hold()
        if (prompt := self.prompt) and self.passing and (wait := self.passing.wait(prompt)) is not None:
            left = self._asked_at + wait - time.monotonic()
            self._pass_timer = asyncio.get_running_loop().call_later(left, self._pass_now, prompt)

    async def play(self, bot: Bot, random: Random | None = None) -> Update:
        """Let a bot play to the end, and give the last update. It thinks in a thread."""
        random, asked = random or Random(), ""
        async with aclosing(self.updates()) as updates:
            async for _ in updates:
                if (prompt := self.prompt) and prompt.id != asked:
                    asked = prompt.id
                    await self._ask_bot(bot, prompt, random)
        return self.latest

    async def _reveal_if_due(self) -> None:
        if self._revealed or self.table.state != TABLE_STATE_REVEALING:
            return
        try:
            await self._client.reveal_entropy(self.ticket.table_id, self.ticket.token, self.ticket.entropy)
        except Refused as refusal:
            # The seat may have revealed before a restart, or the table may have been closed.
            if refusal.reason not in ("WRONG_STATE", "TABLE_ENDED"):
                raise
        self._revealed = True

    async def chat(self, text: str) -> pb.ChatResponse:
        return await self._client.chat(self.ticket.table_id, self.ticket.token, text)

    async def leave(self) -> pb.LeaveTableResponse:
        self.hold()
        return await self._client.leave_table(self.ticket.table_id, self.ticket.token)

    async def come_back(self) -> pb.ReturnToTableResponse:
        return await self._client.return_to_table(self.ticket.table_id, self.ticket.token)

    async def sign_head(self) -> SignHeadResponse:
        """Have the host sign the log as it stands, and keep that in the receipt."""
        head = await self._client.sign_head(self.ticket.table_id, self.ticket.token)
        self._checks.check_signature(head.seq, head.hash, head.signature)
        self._receipt.signed(head.seq, head.hash, head.signature)
        return head

    async def export(self) -> str:
        """The table's record, once it has ended."""
        return await self._client.export_record(self.ticket.table_id, self.ticket.token)

    async def dispute(self, note: str, hand: int = 0) -> Dispute:
        """Hand 0 is the one in play, or the last. The head is signed first, so that the log cannot change."""
        await self.sign_head()
        return await self._client.file_dispute(self.ticket.table_id, self.ticket.token, note, hand)

    def _accept(self, update: Update) -> None:
        if self._expected_hashes.pop(update.seq, update.hash) != update.hash:
            raise history_lost(update.seq)
        if not self.behind and update.seq < self._last_receipt_seq:
            raise history_lost(update.seq + 1)
        self._receipt.shown(update)  # before the checks, since an update that fails one is evidence
        self._checks.check_update(update)
        self.story.extend(update.happenings)
        if update.HasField("table"):
            self.table = update.table
            if self.table.state == TABLE_STATE_REVEALING:
                self._checks.pin_entropy_hashes(self.table)

    def _start_pass_timer(self) -> None:
        prompt_id = self.prompt.id if self.prompt else ""
        if prompt_id != self._timed_prompt:
            self._timed_prompt, self._asked_at = prompt_id, time.monotonic()
            self.release()

    def _pass_now(self, prompt: Prompt) -> None:
        async def send() -> None:
            # If the pass fails, the host's clock makes the same move, and the stream reports any fault.
            with suppress(FacedownError):
                await self.act(prompt.default_move, prompt.id)

        self._pass_timer, self._answered = None, prompt.id
        self._pass_tasks.add(task := asyncio.create_task(send()))
        task.add_done_callback(self._pass_tasks.discard)

    async def _ask_bot(self, bot: Bot, prompt: Prompt, random: Random) -> None:
        paced = self.passing is not None and is_window(prompt)
        if paced and not offers_a_play(prompt):
            return
        self.hold()
        situation = Situation(
            game=self.table.game,
            options=read_options(self.table.game, self.table.options),
            seat=self.seat,
            view=read_view(self.latest.view),
            prompt=read_prompt(prompt, self.seat),
            happenings=[read_happening(happening, self.seat) for happening in self.story],
            random=random,
        )
        move = await asyncio.to_thread(bot, situation)
        verb = move.strip().lower() if isinstance(move, str) else move.verb
        if paced and verb == prompt.structured_default.verb:
            self.release()
        else:
            with suppress(TooLate):
                await self.act(move, prompt.id)
