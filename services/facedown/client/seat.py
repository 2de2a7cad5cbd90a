"""One seat at one table: it reveals, signs, checks the host, keeps a receipt and passes windows."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress
from functools import partial
from pathlib import Path
from random import Random
from typing import TypeVar

from google.protobuf.timestamp_pb2 import Timestamp
from grpc import StatusCode

from facedown.bots import MEMORY, Bot, Situation
from facedown.client.calls import Calls
from facedown.client.checks import HostChecks, check_own_key
from facedown.client.connection import new_request_id
from facedown.client.errors import FacedownError, Refused, TooLate, malformed, seat_given_up
from facedown.client.history import History
from facedown.client.moves import AnyMove, as_text, sendable
from facedown.client.passing import Passing, is_window, offers_a_play
from facedown.client.receipts import ReceiptFile
from facedown.client.record_checks import Shown, audit_record
from facedown.client.rejoining import is_given_up, player_at, with_current_token
from facedown.client.remarks import log_remark, remarks_on
from facedown.client.tickets import Ticket
from facedown.engine import UnreadableMove
from facedown.engine.games import GAMES
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.audit_service_pb2 import Dispute, Remark, SignHeadResponse, Verdict
from facedown.v1.prompt_pb2 import Prompt
from facedown.v1.table_pb2 import TABLE_STATE_REVEALING, Happening, Table, Update
from facedown.wire.games import read_options, read_view
from facedown.wire.moves import read_happening, read_prompt

T = TypeVar("T")


class AsyncSeat:
    """Made by `join` or `resume`. It reveals, checks and passes only while `updates` or `play` runs."""

    def __init__(
        self,
        client: Calls,
        ticket: Ticket,
        table: Table,
        receipt: Path | None,
        passing: Passing | None,
        player: str = "",
    ) -> None:
        self.ticket = ticket  # replaced if the seat's token is
        self.table = table
        self.passing = passing  # None leaves windows to the caller
        self.story: deque[Happening] = deque(maxlen=MEMORY)
        self.remarks: list[Remark] = []  # about this seat, from the table's first update on
        self.on_remark: Callable[[Remark], None] = log_remark  # gets each that the receipt did not have yet
        self._client, self._player = client, player
        self._watch = client.watch(ticket.table_id, ticket.token, after_seq=0)
        self._checks = HostChecks(ticket)
        self._receipt = ReceiptFile(receipt, ticket)
        self._history = History(self._receipt.heads)
        self._key_set_at = 0  # the seq at which this device last set its key
        self._renewing = asyncio.Lock()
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
    def has_key(self) -> bool:
        """The table takes this device's moves as it is: it shows the ticket's key, or neither has one."""
        shown = player_at(self.table, self.seat).public_key
        return shown == self.ticket.public_key or self.latest.seq < self._key_set_at

    @property
    def checked(self) -> list[str]:
        """Once the table has ended, which of these held: signatures, commitment, own entropy, first deal."""
        return self._checks.checked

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
            while not self.latest.over:
                self._watch.token = token = self.ticket.token
                try:
                    async with aclosing(self._watch.updates()) as updates:
                        async for update in updates:
                            self._accept(update)
                            if not self.behind:
                                await self._do_what_is_due()
                            self._start_pass_timer()
                            yield update
                    return
                except Refused as refusal:
                    await self._renew(token, refusal)
        finally:
            self.hold()
            self._timed_prompt = ""

    async def act(self, move: AnyMove, prompt_id: str = "") -> pb.ActResponse:
        """Answer the open prompt, or the one named. After BadMove it is still open, and held.

        If another device has the seat's key, this one sets its own first.
        """
        prompt_id = prompt_id or (self.prompt.id if self.prompt else "")
        if not prompt_id:
            message = f"{self.seat} is not asked for a move now."
            raise TooLate(StatusCode.PERMISSION_DENIED, "NOT_YOUR_PROMPT", message)
        if prompt_id == self._timed_prompt:
            self.hold()
        move, signature = sendable(move), b""
        if not self.has_key:
            self._require_known_verb(move)
            await self.set_key()
        if self.ticket.private_key:
            prompt = await self._prompt_to_sign(prompt_id)
            move = as_text(move, prompt)
            signature = self.ticket.sign(prompt.asked_hash, move)
        self._receipt.sent(prompt_id, move)
        done = await self._call(
            partial(self._client.act, prompt_id=prompt_id, move=move, signature=signature)
        )
        if prompt_id == self.latest.prompt.id:
            self._answered = prompt_id
        self._history.expect(done.seq, done.hash)
        return done

    async def set_key(self) -> None:
        """Give the seat the ticket's key, or none if the ticket has none. The table is told."""
        done = await self._call(partial(self._client.set_key, public_key=self.ticket.public_key))
        self._key_set_at = done.seq
        self._history.expect(done.seq, done.hash)

    def hold(self) -> None:
        """Keep the open window until the seat answers it, or its clock runs out."""
        if self._pass_timer:
            self._pass_timer.cancel()
            self._pass_timer = None

    def release(self) -> None:
        """Undo `hold`. A device passes nothing while another has the seat's key."""
        self.hold()
        if not (self.passing and self.has_key):
            return
        if (prompt := self.prompt) and (wait := self.passing.wait(prompt)) is not None:
            left = self._asked_at + wait - time.monotonic()
            self._pass_timer = asyncio.get_running_loop().call_later(left, self._pass_now, prompt)

    async def play(self, bot: Bot, random: Random | None = None) -> Update:
        """Let a bot play to the end, and give the last update. It thinks in a thread."""
        random, asked = random or Random(), ""
        async with aclosing(self.updates()) as updates:
            while True:  # an earlier loop may have left a prompt open, for which no update will come
                self._start_pass_timer()
                if (prompt := self.prompt) and prompt.id != asked:
                    asked = prompt.id
                    await self._ask_bot(bot, prompt, random)
                if await anext(updates, None) is None:
                    return self.latest

    async def chat(self, text: str) -> pb.ChatResponse:
        return await self._call(partial(self._client.chat, text=text))

    async def leave(self) -> pb.LeaveTableResponse:
        self.hold()
        return await self._call(self._client.leave_table)

    async def come_back(self) -> pb.ReturnToTableResponse:
        return await self._call(self._client.return_to_table)

    async def sign_head(self) -> SignHeadResponse:
        """Have the host sign the log as it stands, and keep that in the receipt."""
        head = await self._call(self._client.sign_head)
        self._checks.check_signature(head.seq, head.hash, head.signature)
        self._receipt.signed(head.seq, head.hash, head.signature)
        self._history.expect(head.seq, head.hash)
        return head

    async def export(self) -> str:
        """The table's record, once it has ended."""
        return await self._call(self._client.export_record)

    async def audit(self, record: str | None = None) -> Verdict:
        """Check every event of the ended table's record here, and hold it to what the seat was shown.

        Gives the verdict, with its remarks, if it passes. Otherwise raises Unfair or HistoryLost.
        """
        text = await self.export() if record is None else record
        shown = Shown(self._history.hashes, self._checks.seat_keys)
        return await asyncio.to_thread(audit_record, text, self.ticket, shown)

    async def dispute(self, note: str, hand: int = 0) -> Dispute:
        """Hand 0 is the one in play, or the last. The head is signed first, so that the log cannot change."""
        await self.sign_head()
        # One id for both tokens: a filing whose reply was lost is then found again after a sign-out.
        file = partial(self._client.file_dispute, note=note, hand=hand, request_id=new_request_id())
        return await self._call(file)

    async def disputes(self) -> list[Dispute]:
        """Those that the seat has filed, newest first, each with its ruling if it has one."""
        return await self._call(lambda table_id, token: self._client.list_disputes(token, table_id))

    async def rematch(self) -> pb.RematchResponse:
        """Ask for a rematch, or get the one that somebody has asked for. Join its table to play."""
        return await self._client.rematch(self.ticket.table_id, self._player or self.ticket.token)

    def watch_rematch(self) -> AsyncGenerator[Table]:
        """The rematch, once somebody asks for it and whenever it changes."""
        return self._client.watch_rematch(self.ticket.table_id, self._player or self.ticket.token)

    async def _call(self, rpc: Callable[[str, str], Awaitable[T]]) -> T:
        """Calls `rpc` with the table's id and the seat's token, and once more if that has to be renewed."""
        try:
            return await rpc(self.ticket.table_id, token := self.ticket.token)
        except Refused as refusal:
            await self._renew(token, refusal)
        return await rpc(self.ticket.table_id, self.ticket.token)

    async def _renew(self, token: str, refusal: Refused) -> None:
        """Raises the refusal, unless it is of a token that the seat's player can replace."""
        if refusal.reason != "WRONG_TOKEN" or not self._player:
            raise refusal
        async with self._renewing:
            if token == self.ticket.token:
                self.ticket = await with_current_token(self._client.connection, self.ticket, self._player)

    def _accept(self, update: Update) -> None:
        before = self.table if update.seq > 1 else Table()
        if self.behind and is_given_up(self.ticket, before, update):
            raise seat_given_up()  # its token works only because the player has taken the seat anew
        self._history.extend(update, self.behind)
        self._receipt.shown(update)  # before the checks, since an update that fails one is evidence
        self._checks.check_update(update)
        self.story.extend(update.happenings)
        if update.HasField("table"):
            self.table = update.table
        if update.seq == self._key_set_at:
            check_own_key(self.ticket, self.table)
        if not self.has_key:
            self.hold()
        for remark in remarks_on(update, before, self.ticket):
            self.remarks.append(remark)
            if update.seq > self._history.earlier_seq:
                self.on_remark(remark)

    async def _do_what_is_due(self) -> None:
        if not self._revealed and self.table.state == TABLE_STATE_REVEALING:
            await self._reveal()
        # A signed head after the key was set binds the host to having shown it.
        is_key_shown = player_at(self.table, self.seat).public_key == self.ticket.public_key != b""
        if is_key_shown and not self._receipt.has_signed_head and not self.latest.over:
            await self.sign_head()

    async def _reveal(self) -> None:
        try:
            done = await self._call(partial(self._client.reveal_entropy, entropy=self.ticket.entropy))
        except Refused as refusal:
            # It may have been revealed before a restart, or be too late.
            if refusal.reason not in ("WRONG_STATE", "TABLE_ENDED"):
                raise
        else:
            self._checks.deal.reveal_was_acknowledged = True
            self._history.expect(done.seq, done.hash)
        self._revealed = True

    def _require_known_verb(self, move: AnyMove) -> None:
        """So that a line that is no move at all does not cost another device the key."""
        kind = GAMES.get(self.table.game)
        if isinstance(move, str) and kind and self.table.rules_version <= kind.latest_rules:
            try:
                kind.lexicon.verb(move)
            except UnreadableMove as fault:
                raise malformed(str(fault)) from None

    async def _prompt_to_sign(self, prompt_id: str) -> Prompt:
        """The stream's prompt has no `asked_hash` if the seat had no key then."""
        prompt = self.latest.prompt
        if prompt.id != prompt_id or not prompt.asked_hash:
            prompt = (await self._call(self._client.get_table)).update.prompt
        if prompt.id != prompt_id:
            raise TooLate(StatusCode.FAILED_PRECONDITION, "STALE_PROMPT", "That prompt is no longer open.")
        return prompt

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
        paced = self.passing is not None and is_window(prompt) and self.has_key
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
