"""A player or spectator at one table: the story, the status line, and which windows are held."""

import asyncio
import math
from collections import deque
from collections.abc import Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from datetime import timedelta

from rich.console import Group, RenderableType
from rich.text import Text

from facedown.client import AsyncClient, AsyncSeat, AsyncWatch, FacedownError
from facedown.client.passing import is_window, offers_a_play
from facedown.terminal import drawing
from facedown.terminal.disputes import ruling_line
from facedown.terminal.ignoring import Ignoring
from facedown.terminal.scene import ABSENCES, Scene
from facedown.terminal.text import joined, safe_message, safe_text
from facedown.v1 import table_pb2 as pb
from facedown.v1.audit_service_pb2 import Ruling
from facedown.v1.games_pb2 import Game
from facedown.v1.prompt_pb2 import PROMPT_KIND_REACTION, Prompt

RECAP = 30  # lines of the story so far, for whoever comes late or comes back
RULING_POLL = 5  # seconds between looks for a ruling, which the table is not told of
NEXT = "next"  # in place of a prompt's id: whichever window opens next
NO_KEY = (
    "Another device signs for this seat. Your first move here takes that over, and the table is told. "
    "Until then, no window is passed from here."
)


@dataclass
class Session:
    client: AsyncClient
    game: Game
    source: AsyncSeat | AsyncWatch
    invitation: str  # the command that a friend types
    owner_token: str = ""
    show: Callable[[RenderableType], None] = print
    on_change: Callable[[], None] = lambda: None
    ended: asyncio.Event = field(default_factory=asyncio.Event)  # the player is done, or the table is
    has_left: bool = False
    is_interactive: bool = False  # keys arrive as they are pressed, not as whole lines
    has_disputes: bool = True  # until the host has said that the seat has none
    ignoring: Ignoring = field(default_factory=Ignoring)
    _rulings: dict[str, Ruling] = field(default_factory=dict)  # those shown, by dispute
    _held: str = ""  # the id of the window that the player asked to hold, or NEXT
    _typing: bool = False
    _timed_out: bool = False  # the player's turn ran out, and they have typed nothing since

    @property
    def seat(self) -> AsyncSeat | None:
        return self.source if isinstance(self.source, AsyncSeat) else None

    @property
    def me(self) -> str:
        return self.seat.seat if self.seat else ""

    @property
    def prompt(self) -> Prompt | None:
        return self.seat.prompt if self.seat else None

    @property
    def scene(self) -> Scene:
        return Scene(self.game, safe_message(self.source.table), safe_message(self.source.latest), self.me)

    def say(self, text: str, style: str = "") -> None:
        self.show(Text(safe_text(text), style))

    async def follow(self) -> None:
        """Tell the story until the table ends."""
        recap: deque[RenderableType] = deque(maxlen=RECAP)
        had_turn = caught_up = False
        if self.seat:
            self.seat.on_remark = lambda remark: self.say(remark.text, "bold red")
        async with aclosing(self.source.updates()) as updates:
            async for update in updates:
                told = [
                    each for each in update.happenings if not self.ignoring.hides(each, self.source.table)
                ]
                lines = [drawing.story_line(safe_message(each), self.me) for each in told]
                if self.source.behind:
                    recap += lines
                    continue
                if recap or lines:
                    self.show(Group(*recap, *lines))
                    recap.clear()
                # After a time-out, stop passing: a pass counts as presence, so they would never be away.
                if had_turn and any(
                    each.kind == "timed-out" and each.seat == self.me for each in update.happenings
                ):
                    self._timed_out = True
                had_turn = self.prompt is not None and not is_window(self.prompt)
                self.hold_or_release()
                if not caught_up:
                    caught_up = True
                    await self._on_caught_up()
                self.on_change()

    async def follow_rulings(self) -> None:
        """Never ends."""
        while True:
            await self.show_new_rulings()
            await asyncio.sleep(RULING_POLL)

    async def show_new_rulings(self) -> None:
        if not (self.seat and self.has_disputes):
            return
        self.has_disputes, disputes = False, None  # one may be filed while the call is under way
        try:
            with suppress(FacedownError):  # the story's stream reports a fault
                disputes = await self.seat.disputes()
        finally:
            self.has_disputes |= disputes != []
        for dispute in reversed(disputes or ()):
            if dispute.HasField("ruling") and self._rulings.get(dispute.id) != dispute.ruling:
                self._rulings[dispute.id] = dispute.ruling
                self.show(ruling_line(dispute))

    def invite(self) -> None:
        self.say_command("A friend joins with:", self.invitation)

    def say_command(self, purpose: str, command: str) -> None:
        """Never broken into lines, so that it can be copied."""
        self.show(
            Group(Text(purpose), Text(f"  {safe_text(command)}", "bold", no_wrap=True, overflow="ignore"))
        )

    def hold(self) -> bool:
        """Hold the open window, or else the next. Says whether one is open."""
        prompt = self.prompt
        self._held = prompt.id if prompt and is_window(prompt) else NEXT
        self.hold_or_release()
        return self._held != NEXT

    def typing(self, has_text: bool) -> None:
        self._typing, self._timed_out = has_text, False
        self.hold_or_release()

    def hold_or_release(self) -> None:
        """Holds the open window if the player is typing, has timed out or asked for it."""
        if self.seat and (prompt := self.prompt) and is_window(prompt):
            if self._held == NEXT:
                self._held = prompt.id
            if self._typing or self._timed_out or self._held == prompt.id:
                self.seat.hold()
            else:
                self.seat.release()

    def panel(self, brief: bool = False) -> RenderableType:
        """The table, what the player can do, and the clock."""
        if self.source.behind:
            return Text("Catching up..." if self.source.latest.seq else "Connecting...", "dim")
        scene, prompt = self.scene, self.prompt
        parts = [drawing.table(scene), self._status(scene)]
        if prompt and (offers_a_play(prompt) or not is_window(prompt)):
            parts.append(drawing.choices(scene, safe_message(prompt), brief))
        return Group(*parts)

    async def _on_caught_up(self) -> None:
        if self.source.table.state == pb.TABLE_STATE_OPEN and not self.source.table.reserved_only:
            self.invite()
        if not self.seat or self.source.latest.over:
            return
        if not self.seat.has_key:
            self.say(NO_KEY, "yellow")
        if self._is_absent(self.source.table):
            await self.seat.come_back()

    def _is_absent(self, table: pb.Table) -> bool:
        return any(each.seat == self.me and each.presence in ABSENCES for each in table.players)

    def _status(self, scene: Scene) -> Text:
        if scene.update.over:
            return Text("The table has ended.", "dim")
        if self.client.connection.retrying:
            return Text("The server does not answer. Trying again...", "bold red")
        if self._is_absent(scene.table) and not self.has_left:
            played = "a bot plays" if scene.table.stand_in else "your moves are played"
            return Text(f"You are away, so {played} for you. Type 'back'.", "bold red")
        if free := sum(each.presence == pb.PRESENCE_FREE for each in scene.table.players):
            fill = "'bots' fills the free seats" if self.owner_token and not scene.table.rated else ""
            return joined([Text(f"Waiting for {free} more", "yellow"), self._kept(scene.table), fill])
        if scene.table.state == pb.TABLE_STATE_REVEALING:
            return Text("Waiting for every seat's share of the shuffle.", "yellow")
        if self.seat and (prompt := self.prompt):
            return self._question(self.seat, prompt)
        bots = {each.seat for each in scene.table.players if each.bot}
        others = [each for each in scene.update.waiting if each.seat != self.me]
        clocks = [self._clock(each) for each in others if each.seat not in bots]
        waiting = f"Waiting for {' '.join(each.seat for each in others)}" if others else "Sent"
        return joined([Text(waiting, "dim"), *clocks[:1]])

    def _kept(self, table: pb.Table) -> str:
        left = int(self.source.seconds_until(table.reserved_until))
        return f"{len(table.reserved_for)} kept for {timedelta(seconds=left)}" * bool(
            left and table.reserved_for
        )

    def _question(self, seat: AsyncSeat, prompt: Prompt) -> Text:
        if not is_window(prompt):
            default = Text(f"default: {safe_text(prompt.default_move)}", "dim")
            return joined([Text("Your turn", "bold yellow"), self._clock(prompt), default])
        name = "Reaction" if prompt.kind == PROMPT_KIND_REACTION else "Window"
        title = (
            Text(name, "bold yellow") if offers_a_play(prompt) else Text(f"{name}: nothing to play", "dim")
        )
        if seat.passes_in is None:
            return joined(
                [title, "held", self._clock(prompt), Text("Enter passes" * self.is_interactive, "dim")]
            )
        keys = Text("type anything to hold, or Enter to pass" * self.is_interactive, "dim")
        return joined([title, f"passing in {math.ceil(seat.passes_in)} s", keys])

    def _clock(self, asked: Prompt | pb.Waiting) -> Text:
        if not asked.HasField("deadline"):
            return Text()
        left = int(self.source.seconds_until(asked.deadline))
        return Text(f"{left // 60}:{left % 60:02} left", "bold red" if left < 10 else "")
