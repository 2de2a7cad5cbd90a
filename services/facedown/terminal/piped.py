"""Without a terminal: plain lines out, and a script of lines in, each move at its turn."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rich.console import Console

from facedown.client.passing import is_window, offers_a_play
from facedown.engine import UnreadableMove
from facedown.engine.games import GAMES
from facedown.terminal.commands import COMMANDS, command_in, obey
from facedown.terminal.sitting import Sitting
from facedown.terminal.text import harmless

LONGEST_LINE = 8192  # bytes


class Piped:
    def __init__(self, sitting: Sitting, console: Console) -> None:
        self._sitting, self._console = sitting, console
        self._changed = asyncio.Event()
        self._drawn = ""  # the id of the prompt that was drawn last
        self._waiting = ""  # the move that waits for its turn
        sitting.on_change = self._on_change

    @contextmanager
    def showing(self) -> Iterator[None]:
        self._sitting.show = lambda shown: self._console.print(shown, crop=False)
        yield

    async def listen(self) -> None:
        """When the lines run out, it stays until the next turn. A spectator stays to the end."""
        sitting = self._sitting
        await self._until(lambda: not sitting.source.behind)
        while (line := await _next_line()) is not None:
            if not (line := harmless(" ".join(line.split()))) or line.startswith("#"):
                continue
            sitting.typing(False)  # somebody is there
            if sitting.seat and command_in(line) in (None, COMMANDS["default"]):
                self._waiting = line
                await self._until(self._is_due)
                self._waiting = ""
            sitting.say(f"> {line}")
            await obey(sitting, line)
            if sitting.ended.is_set():
                return
        await self._until(self._is_due)

    def _is_due(self) -> bool:
        """A move waits for a turn, for a window that will not pass by itself, or for one that offers it."""
        seat, prompt = self._sitting.seat, self._sitting.prompt
        if seat is None or prompt is None:
            return False
        if not is_window(prompt) or seat.passes_in is None:
            return True
        with suppress(KeyError, UnreadableMove):
            verb, _ = GAMES[seat.table.game].lexicon.verb(self._waiting)
            return any(choice.verb == verb for choice in prompt.choices)
        return False

    def _on_change(self) -> None:
        prompt = self._sitting.prompt
        if prompt and prompt.id != self._drawn and (offers_a_play(prompt) or self._is_due()):
            self._drawn = prompt.id
            self._sitting.show(self._sitting.panel())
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
