"""Without a terminal: plain lines out, and a script of lines in, each move at its turn."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rich.console import Console

from facedown.client.passing import is_window, offers_a_play
from facedown.engine import UnreadableMove
from facedown.engine.games import GAMES
from facedown.terminal.commands import COMMANDS, command_in, run_line
from facedown.terminal.session import Session
from facedown.terminal.text import safe_text

LONGEST_LINE = 8192  # bytes


class PipedScreen:
    def __init__(self, session: Session, console: Console) -> None:
        self._session, self._console = session, console
        self._changed = asyncio.Event()
        self._drawn = ""  # the id of the prompt that was drawn last
        self._waiting = ""  # the move that waits for its turn
        session.on_change = self._on_change

    @contextmanager
    def showing(self) -> Iterator[None]:
        self._session.show = lambda shown: self._console.print(shown, crop=False)
        yield

    async def listen(self) -> None:
        """Runs each input line. After the last, it waits for the next turn, or a spectator for the end."""
        session = self._session
        await self._until(lambda: not session.source.behind)
        while (line := await _next_line()) is not None:
            if not (line := safe_text(" ".join(line.split()))) or line.startswith("#"):
                continue
            session.typing(False)  # any input shows that the player is present
            if session.seat and command_in(line) in (None, COMMANDS["default"]):
                self._waiting = line
                await self._until(self._is_due)
                self._waiting = ""
            session.say(f"> {line}")
            await run_line(session, line)
            if session.ended.is_set():
                return
        await self._until(self._is_due)

    def _is_due(self) -> bool:
        """Whether to send the waiting move: on a turn, in a held window, or in a window that offers it."""
        seat, prompt = self._session.seat, self._session.prompt
        if seat is None or prompt is None:
            return False
        if not is_window(prompt) or seat.passes_in is None:
            return True
        if seat.table.game not in GAMES:  # without the game's aliases, a verb counts only as it is spelled
            return any(f"{self._waiting.lower()} ".startswith(f"{each.verb} ") for each in prompt.choices)
        with suppress(UnreadableMove):
            verb, _ = GAMES[seat.table.game].lexicon.verb(self._waiting)
            return any(choice.verb == verb for choice in prompt.choices)
        return False

    def _on_change(self) -> None:
        prompt = self._session.prompt
        if prompt and prompt.id != self._drawn and (offers_a_play(prompt) or self._is_due()):
            self._drawn = prompt.id
            self._session.show(self._session.panel())
        self._changed.set()

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._changed.clear()
            await self._changed.wait()


async def _next_line() -> str | None:
    """Read on a daemon thread, since a pipe that stays open must not keep the command from ending."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[bytes]()

    def read() -> None:
        line = b""
        with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as stdin:
            line = stdin.readline(LONGEST_LINE)
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(lines.put_nowait, line)

    threading.Thread(target=read, daemon=True).start()
    line = await lines.get()
    return line.decode("utf-8-sig", errors="replace") if line else None
